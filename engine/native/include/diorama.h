/* The boundary between Diorama and compiled scripts and mods. Only C types cross it.
 *
 * Both tables only ever grow at their end. Check `size` before using a member that a later version added.
 *
 * A value is a tag byte and what the tag calls for, little-endian and unaligned:
 *
 *   0 nil    1 false    2 true    3 number: f64    4 text: u32 size, UTF-8    5 vector: 3 f32
 *   6 object: u64    7 component: u64, u32 size, UTF-8    8 list: u32 count, values
 *   9 table: u32 count, then a key and a value for each
 *
 * A function with a `result` returns DIORAMA_OK and a value there, or DIORAMA_FAILED and a message in UTF-8. No
 * bytes at all are nil. The bytes belong to the callee, and last until its next call on that thread.
 */
#ifndef DIORAMA_H
#define DIORAMA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DIORAMA_VERSION 1

enum { DIORAMA_OK, DIORAMA_FAILED };
enum { DIORAMA_POSITION, DIORAMA_ROTATION, DIORAMA_SCALE, DIORAMA_WORLD_POSITION };

typedef struct DioramaBytes {
    const uint8_t *data;
    size_t size;
} DioramaBytes;

/* What Diorama offers. It answers only inside a call to the guest, on that call's thread. */
typedef struct DioramaHost {
    uint32_t version;
    uint32_t size;
    /* Runs a function by the name that it has in Luau, such as "physics.push". `arguments` is a list. */
    int32_t (*call)(DioramaBytes function, DioramaBytes arguments, DioramaBytes *result);
    /* Shortcuts for "Object.get" and "Object.set", which give the reason when these fail. */
    int32_t (*get_vector)(uint64_t object, uint32_t property, float *xyz);
    int32_t (*set_vector)(uint64_t object, uint32_t property, const float *xyz);
} DioramaHost;

/* What a script or a mod offers. Nothing may unwind out of these. */
typedef struct DioramaGuest {
    uint32_t version;
    uint32_t size;
    /* A table of the inspector's fields. Each is a table of kind, value, doc, unit, min, max and component. */
    int32_t (*describe)(DioramaBytes *result);
    int32_t (*create)(uint64_t object, uint64_t *instance, DioramaBytes *result);
    int32_t (*destroy)(uint64_t instance, DioramaBytes *result);
    /* A table of all that is kept across a reload, by name. */
    int32_t (*get)(uint64_t instance, DioramaBytes *result);
    /* Takes such a table. Unknown names, and values of the wrong type, are passed over. */
    int32_t (*set)(uint64_t instance, DioramaBytes values, DioramaBytes *result);
    int32_t (*update)(uint64_t instance, float seconds, DioramaBytes *result);
    /* Every other callback, by its name in Luau. `arguments` is a list. An unknown name is no error. */
    int32_t (*event)(uint64_t instance, DioramaBytes name, DioramaBytes arguments, DioramaBytes *result);
} DioramaGuest;

#ifdef _WIN32
#define DIORAMA_EXPORT __declspec(dllexport)
#else
#define DIORAMA_EXPORT __attribute__((visibility("default")))
#endif

/* The one symbol that a library exports. Both tables live as long as the process. */
DIORAMA_EXPORT const DioramaGuest *diorama_guest(const DioramaHost *host);

#ifdef __cplusplus
}
#endif

#endif
