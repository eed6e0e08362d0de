import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Keeps DBFS, or one bucket, in a local folder. Janino compiles it, so it may use no generics or lambdas. */
public class FolderFileSystem extends RawLocalFileSystem {
    private static final long BLOCK_BYTES = 128L << 20;

    private URI uri;
    private File root;

    public void initialize(URI name, Configuration configuration) throws IOException {
        String authority = name.getAuthority() == null ? "" : name.getAuthority();
        uri = new Path(name.getScheme(), name.getAuthority(), "/").toUri();
        root = new File(configuration.get("fs.folder.root"), store(name.getScheme(), authority));
        root.mkdirs();
        super.initialize(name, configuration);
        setWorkingDirectory(new Path(uri));
    }

    /** Drivers that reach the same storage share a folder. */
    private static String store(String scheme, String authority) {
        if (scheme.startsWith("s3")) {
            return "s3/" + authority.substring(authority.lastIndexOf('@') + 1);
        }
        if (scheme.startsWith("abfs") || scheme.startsWith("wasb")) {
            return "azure/" + authority.replace(".blob.", ".dfs.");
        }
        return scheme + "/" + authority;
    }

    public URI getUri() {
        // The superclass's constructor asks before there is one.
        return uri == null ? super.getUri() : uri;
    }

    public String getScheme() {
        return getUri().getScheme();
    }

    /** Hadoop would look the bucket up as a host name. */
    public String getCanonicalServiceName() {
        return null;
    }

    public File pathToFile(Path path) {
        return new File(root, makeQualified(path).toUri().getPath());
    }

    public FileStatus getFileStatus(Path path) throws IOException {
        File file = pathToFile(path);
        if (!file.exists()) {
            throw new FileNotFoundException("No such file or directory: " + path);
        }
        boolean folder = file.isDirectory();
        long length = folder ? 0L : file.length();
        return new FileStatus(length, folder, 1, BLOCK_BYTES, file.lastModified(), makeQualified(path));
    }

    /** Object stores have no modes, and Hadoop would run chmod for each file. */
    public void setPermission(Path path, FsPermission permission) {}
}
