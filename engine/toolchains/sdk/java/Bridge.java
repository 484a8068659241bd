package diorama;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Both tables of diorama.h, over JNI. A reply is a status byte and the result, or null for nothing. */
final class Bridge {
    static final byte OK = 0;
    static final byte FAILED = 1;

    private static final int DESCRIBE = 0;
    private static final int CREATE = 1;
    private static final int DESTROY = 2;
    private static final int GET = 3;
    private static final int SET = 4;
    private static final int EVENT = 5;

    private static final List<Script> INSTANCES = new ArrayList<>();
    private static final ArrayDeque<Integer> FREE = new ArrayDeque<>();
    /** By their names in snake case. */
    private static final Map<String, Method> METHODS = new HashMap<>();

    private static String path;
    private static String[] classNames;
    private static Class<?> scriptClass;

    private Bridge() {}

    static native byte[] call(byte[] function, byte[] arguments, int size);

    static native boolean getVector(long object, int property, float[] xyz);

    static native boolean setVector(long object, int property, float x, float y, float z);

    static void prepare(String scriptPath, String[] names) {
        path = scriptPath;
        classNames = names;
    }

    static byte[] update(long instance, float seconds) {
        try {
            INSTANCES.get((int) instance).update(seconds);
            return null;
        } catch (Throwable thrown) {
            return failure(thrown);
        }
    }

    static byte[] request(int operation, long subject, byte[] name, byte[] data) {
        try {
            if (operation == CREATE) {
                return ByteBuffer.allocate(9).order(ByteOrder.LITTLE_ENDIAN).put(OK).putLong(create(subject)).array();
            }
            Object result = answer(operation, (int) subject, name, Wire.read(data, 0));
            return result == null ? null : new Wire().write(result).reply(OK);
        } catch (Throwable thrown) {
            return failure(thrown);
        }
    }

    private static Object answer(int operation, int instance, byte[] name, Object given) throws Exception {
        switch (operation) {
            case DESCRIBE:
                return Members.declare(Members.create(scriptClass()), 0);
            case DESTROY:
                INSTANCES.set(instance, null);
                FREE.push(instance);
                return null;
            case GET:
                return Members.read(INSTANCES.get(instance));
            case SET:
                Members.write(INSTANCES.get(instance), given instanceof Map<?, ?> values ? values : Map.of());
                return null;
            case EVENT:
                return event(INSTANCES.get(instance), new String(name, StandardCharsets.UTF_8), new Value(given));
            default:
                return null;
        }
    }

    private static int create(long object) throws ClassNotFoundException {
        Script script = (Script) Members.create(scriptClass());
        script.object = new GameObject(object);
        if (FREE.isEmpty()) {
            FREE.push(INSTANCES.size());
            INSTANCES.add(null);
        }
        INSTANCES.set(FREE.peek(), script);
        return FREE.pop();
    }

    private static Object event(Script script, String name, Value arguments) throws ReflectiveOperationException {
        Method method = METHODS.get(name);
        if (method == null) {
            return script.event(name, arguments.list(Value.class));
        }
        Type[] types = method.getGenericParameterTypes();
        Object[] converted = new Object[types.length];
        for (int index = 0; index < types.length; index++) {
            converted[index] = Members.convert(arguments.get(index).plain(), types[index]);
        }
        return method.invoke(script, converted);
    }

    /** The one class that extends Script; of several, the one that is named like the file. */
    private static Class<?> scriptClass() throws ClassNotFoundException {
        if (scriptClass != null) {
            return scriptClass;
        }
        String stem = letters(path.substring(path.lastIndexOf('/') + 1, path.lastIndexOf('.')));
        List<Class<?>> all = new ArrayList<>();
        List<Class<?>> named = new ArrayList<>();
        for (String name : classNames) {
            Class<?> type = name.startsWith("diorama.") ? Script.class : Bridge.class.getClassLoader().loadClass(name);
            if (Script.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
                (letters(type.getSimpleName()).equals(stem) ? named : all).add(type);
            }
        }
        List<Class<?>> found = named.isEmpty() ? all : named;
        if (found.size() != 1) {
            throw new DioramaException(found.isEmpty()
                    ? "it declares no script: write a class that extends Script"
                    : "several classes extend Script: name one of them like the file");
        }
        for (Class<?> type = found.get(0); type != Object.class; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (!Modifier.isStatic(method.getModifiers()) && !method.isSynthetic()) {
                    method.setAccessible(true);
                    METHODS.putIfAbsent(Members.snakeCase(method.getName()), method);
                }
            }
        }
        scriptClass = found.get(0);
        return scriptClass;
    }

    private static String letters(String name) {
        return name.replace("_", "").replace("-", "").replace(" ", "").toLowerCase(Locale.ROOT);
    }

    /** With the innermost line that is the script's own. */
    private static byte[] failure(Throwable thrown) {
        while (thrown.getCause() != null && (thrown instanceof InvocationTargetException
                || thrown instanceof ExceptionInInitializerError
                || thrown.getCause().toString().equals(thrown.getMessage()))) {
            thrown = thrown.getCause();
        }
        String text = thrown instanceof DioramaException ? thrown.getMessage() : thrown.toString();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getModuleName() == null && frame.getFileName() != null
                    && !frame.getClassName().startsWith("diorama.")) {
                String folder = path.substring(0, path.lastIndexOf('/') + 1);
                text = folder + frame.getFileName() + ":" + frame.getLineNumber() + ": " + text;
                break;
            }
        }
        byte[] message = text.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(1 + message.length).put(FAILED).put(message).array();
    }
}
