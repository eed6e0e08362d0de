import com.linecorp.armeria.server.Server;
import io.unitycatalog.server.UnityCatalogServer;
import io.unitycatalog.server.security.SecurityContext;
import io.unitycatalog.server.utils.ServerProperties;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** What Unity Catalog's own main does, except that it would listen on every interface. */
public class LoopbackUnity {
    public static void serve() throws Exception {
        // Its HTTP client would keep a socket for DNS open on every interface.
        System.setProperty("com.linecorp.armeria.useJdkDnsResolver", "true");
        InetAddress loopback = InetAddress.getByName("127.0.0.1");
        // Routes are tied to the port's number, so it is held from before they are built.
        ServerSocket reserved = new ServerSocket(0, 1, loopback);
        int port = reserved.getLocalPort();

        ServerProperties properties = new ServerProperties(UnityCatalogServer.SERVER_PROPERTIES_FILE);
        UnityCatalogServer unity = UnityCatalogServer.builder().port(port).serverProperties(properties).build();
        // No setting names the interface.
        Server server = (Server) field(unity, "server").get(unity);
        for (Object listener : server.config().ports()) {
            field(listener, "localAddress").set(listener, new InetSocketAddress(loopback, port));
        }
        SecurityContext security = (SecurityContext) field(unity, "securityContext").get(unity);
        PrintStream token = new PrintStream("admin-token");
        token.print(security.createServiceToken());
        token.close();
        reserved.close();
        unity.start();
        Launcher.announce(port);
    }

    private static Field field(Object owner, String name) throws Exception {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
