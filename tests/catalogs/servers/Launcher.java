import java.io.IOException;
import java.io.PrintStream;

/**
 * Runs the `serve` method of the class that the argument names, until standard input closes.
 * Janino compiles this folder, so its classes may use no generics or lambdas.
 */
public class Launcher extends Thread {
    private static final PrintStream OUTPUT = System.out;

    public static void main(String[] arguments) throws Exception {
        System.setOut(System.err);
        new Launcher().start();
        try {
            Class.forName(arguments[0]).getMethod("serve", new Class[0]).invoke(null, new Object[0]);
        } catch (Throwable failure) {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    /** The only line of standard output. */
    public static void announce(int port) {
        OUTPUT.println(port);
    }

    public void run() {
        try {
            System.in.readAllBytes();
        } catch (IOException closed) {
            // The owner is gone either way.
        }
        Runtime.getRuntime().halt(0);
    }
}
