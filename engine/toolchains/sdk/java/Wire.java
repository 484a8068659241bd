package diorama;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The encoding of values that diorama.h gives. */
final class Wire {
    private ByteBuffer out = ByteBuffer.allocate(64).order(ByteOrder.LITTLE_ENDIAN);

    byte[] array() {
        return out.array();
    }

    int size() {
        return out.position();
    }

    /** What has been written, after a status byte. */
    byte[] reply(byte status) {
        return ByteBuffer.allocate(1 + size()).put(status).put(array(), 0, size()).array();
    }

    Wire write(Object value) {
        if (value == null) {
            tag(0);
        } else if (value instanceof Boolean flag) {
            tag(flag ? 2 : 1);
        } else if (value instanceof Number number) {
            tag(3).putDouble(number.doubleValue());
        } else if (value instanceof CharSequence text) {
            tag(4);
            text(text.toString());
        } else if (value instanceof Vec3 vector) {
            tag(5).putFloat(vector.x()).putFloat(vector.y()).putFloat(vector.z());
        } else if (value instanceof GameObject object) {
            tag(6).putLong(object.bits);
        } else if (value instanceof Component component) {
            tag(7).putLong(component.object().bits);
            text(component.name());
        } else if (value instanceof Collection<?> items) {
            tag(8).putInt(items.size());
            for (Object item : items) {
                write(item);
            }
        } else if (value instanceof Map<?, ?> table) {
            tag(9).putInt(table.size());
            for (Map.Entry<?, ?> member : table.entrySet()) {
                write(member.getKey()).write(member.getValue());
            }
        } else {
            write(simplified(value));
        }
        return this;
    }

    private static Object simplified(Object value) {
        if (value instanceof Value wrapped) {
            return wrapped.plain();
        } else if (value instanceof Color color) {
            return List.of(color.r(), color.g(), color.b(), color.a());
        } else if (value instanceof Asset asset) {
            return asset.path();
        } else if (value instanceof Enum<?> choice) {
            return Members.nameOf(choice);
        } else if (value instanceof Group) {
            return Members.read(value);
        } else if (value instanceof Object[] items) {
            return Arrays.asList(items);
        }
        throw new DioramaException("a " + value.getClass().getSimpleName() + " is not plain data");
    }

    /** Leaves room for the longest fixed part that can follow. */
    private ByteBuffer tag(int tag) {
        return room(16).put((byte) tag);
    }

    private void text(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        room(4 + bytes.length).putInt(bytes.length).put(bytes);
    }

    private ByteBuffer room(int bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocate(2 * out.capacity() + bytes).order(ByteOrder.LITTLE_ENDIAN).put(out.flip());
        }
        return out;
    }

    /** No bytes are null. */
    static Object read(byte[] bytes, int offset) {
        int size = bytes.length - offset;
        return size == 0 ? null : read(ByteBuffer.wrap(bytes, offset, size).order(ByteOrder.LITTLE_ENDIAN));
    }

    private static Object read(ByteBuffer in) {
        return switch (in.get()) {
            case 1 -> Boolean.FALSE;
            case 2 -> Boolean.TRUE;
            case 3 -> Double.valueOf(in.getDouble());
            case 4 -> text(in);
            case 5 -> new Vec3(in.getFloat(), in.getFloat(), in.getFloat());
            case 6 -> new GameObject(in.getLong());
            case 7 -> new Component(new GameObject(in.getLong()), text(in));
            case 8 -> {
                List<Object> items = new ArrayList<>();
                for (int left = in.getInt(); left > 0; left--) {
                    items.add(read(in));
                }
                yield items;
            }
            case 9 -> {
                Map<Object, Object> table = new LinkedHashMap<>();
                for (int left = in.getInt(); left > 0; left--) {
                    table.put(read(in), read(in));
                }
                yield table;
            }
            default -> null;
        };
    }

    private static String text(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
