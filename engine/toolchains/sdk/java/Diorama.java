package diorama;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Calls into Diorama by name. The other classes are made of these. */
public final class Diorama {
    private Diorama() {}

    /** Runs a function by the name that it has in Luau, such as {@code "physics.push"}. */
    public static Value call(String function, Object... arguments) {
        Wire request = new Wire().write(Arrays.asList(arguments));
        byte[] reply = Bridge.call(function.getBytes(StandardCharsets.UTF_8), request.array(), request.size());
        if (reply == null) {
            throw new OutOfMemoryError();
        }
        if (reply[0] != Bridge.OK) {
            throw new DioramaException(new String(reply, 1, reply.length - 1, StandardCharsets.UTF_8));
        }
        return new Value(Wire.read(reply, 1));
    }
}
