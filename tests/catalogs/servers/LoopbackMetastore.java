import java.net.InetSocketAddress;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.hadoop.hive.thrift.TUGIContainingTransport;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** What Hive's own main does, except that it would listen on every interface. */
public class LoopbackMetastore {
    public static void serve() throws Exception {
        // Clients may connect at once, and wait until the database is ready.
        TServerSocket socket = new TServerSocket(new InetSocketAddress("127.0.0.1", 0));
        Launcher.announce(socket.getServerSocket().getLocalPort());

        HiveConf configuration = new HiveConf(HiveMetaStore.HMSHandler.class);
        // Only this loader can compile FolderFileSystem.
        configuration.setClassLoader(LoopbackMetastore.class.getClassLoader());
        // Hive creates its other tables as it needs them, but not those for locks.
        TxnDbUtil.prepDb(configuration);
        IHMSHandler handler = HiveMetaStore.newRetryingHMSHandler(
            new HiveMetaStore.HMSHandler("metastore", configuration, false), configuration);

        TThreadPoolServer.Args options = new TThreadPoolServer.Args(socket);
        options.processor(new TUGIBasedProcessor(handler));
        options.transportFactory(new TUGIContainingTransport.Factory());
        options.protocolFactory(new TBinaryProtocol.Factory());
        long limit = configuration.getLongVar(HiveConf.ConfVars.METASTORESERVERMAXMESSAGESIZE);
        options.inputProtocolFactory(new TBinaryProtocol.Factory(true, true, limit, limit));
        new TThreadPoolServer(options).serve();
    }
}
