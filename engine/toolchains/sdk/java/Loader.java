package diorama;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;

/** Holds one build of a script with its copy of the SDK. Diorama defines this class alone, so it uses no other. */
final class Loader extends ClassLoader {
    private final Map<String, byte[]> classes = new TreeMap<>();

    private Loader() {
        super(ClassLoader.getPlatformClassLoader());
    }

    /** Gives the bundle's {@code Bridge}. */
    static Class<?> load(byte[] bundle, byte[] path) throws ReflectiveOperationException {
        Loader loader = new Loader();
        ByteBuffer in = ByteBuffer.wrap(bundle);
        while (in.hasRemaining()) {
            loader.classes.put(new String(part(in), StandardCharsets.UTF_8), part(in));
        }
        Class<?> bridge = loader.loadClass("diorama.Bridge");
        java.lang.reflect.Method prepare = bridge.getDeclaredMethod("prepare", String.class, String[].class);
        prepare.setAccessible(true);
        prepare.invoke(null, new String(path, StandardCharsets.UTF_8), loader.classes.keySet().toArray(new String[0]));
        return bridge;
    }

    private static byte[] part(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return bytes;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }
}
