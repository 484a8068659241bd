// The class that scripts derive from, and the table through which Diorama calls it.
#pragma once

#include "fields.hpp"

namespace diorama {

class Script {
public:
    /// Set after the constructor has run.
    Object object;

    virtual ~Script() = default;

    virtual void fields(Fields&) {}

    /// Before the first `update`, once the object is active. For a mod, when it is loaded.
    virtual void start() {}
    /// Every step, before physics.
    virtual void update(float /* seconds */) {}
    /// Before the object is destroyed or its scene ends. For a mod, when it is unloaded.
    virtual void stop() {}
    /// In place of `start`, after a reload.
    virtual void reload() {}
    virtual void message(std::string_view /* name */, const Value& /* data */) {}
    virtual void contact_enter(Object /* other */) {}
    virtual void contact_leave(Object /* other */) {}
    virtual void trigger_enter(Object /* other */) {}
    virtual void trigger_leave(Object /* other */) {}
    virtual void resize(Vec3 /* size */) {}

    /// Any other method, by name: those of timers, links, interfaces and turns, and a mod's commands and panels.
    virtual Value event(std::string_view /* name */, const Value& /* list of arguments */) { return {}; }
};

namespace detail {

inline Script* (*make)() = nullptr;

inline Script& script(uint64_t handle) { return *reinterpret_cast<Script*>(uintptr_t(handle)); }

DIORAMA_OUTLINED inline int32_t reply(int32_t status, std::string_view code, DioramaBytes* result) {
    thread_local std::string kept;
    *result = bytes(kept.assign(code));
    return status;
}

/// For a catch block.
DIORAMA_OUTLINED inline int32_t failure(DioramaBytes* result) {
    try {
        throw;
    } catch (const std::exception& error) {
        return reply(DIORAMA_FAILED, error.what(), result);
    } catch (const char* text) {
        return reply(DIORAMA_FAILED, text, result);
    } catch (...) {
        return reply(DIORAMA_FAILED, "it threw something that is no std::exception", result);
    }
}

/// Runs script code, and leaves its value or its exception in `result`.
template <class Run> int32_t guard(DioramaBytes* result, Run run) noexcept {
    try {
        if constexpr (std::is_void_v<decltype(run())>) {
            run();
            *result = {};
            return DIORAMA_OK;
        } else {
            return reply(DIORAMA_OK, run().encoded(), result);
        }
    } catch (...) {
        return failure(result);
    }
}

inline Value dispatch(Script& to, std::string_view name, const Value& given) {
    const Value first = given.at(0);
    Object other;
    const bool has_other = first.read(other);
    if (name == "start") to.start();
    else if (name == "stop") to.stop();
    else if (name == "reload") to.reload();
    else if (name == "message") to.message(first.to<std::string>(), given.at(1));
    else if (name == "contact_enter" && has_other) to.contact_enter(other);
    else if (name == "contact_leave" && has_other) to.contact_leave(other);
    else if (name == "trigger_enter" && has_other) to.trigger_enter(other);
    else if (name == "trigger_leave" && has_other) to.trigger_leave(other);
    else if (name == "resize") to.resize(first.to<Vec3>());
    else return to.event(name, given);
    return {};
}

inline const DioramaGuest* connect(const DioramaHost* table, Script* (*factory)()) {
    host = table;
    make = factory;
    static const DioramaGuest guest = {
        DIORAMA_VERSION,
        sizeof(DioramaGuest),
        [](DioramaBytes* result) {
            return guard(result, [] {
                const struct Owned {
                    Script* made;
                    ~Owned() { delete made; }
                } sample{make()};
                return Fields::declare(*sample.made)["value"];
            });
        },
        [](uint64_t object, uint64_t* handle, DioramaBytes* result) {
            return guard(result, [=] {
                *handle = reinterpret_cast<uintptr_t>(make());
                script(*handle).object = Object(object);
            });
        },
        [](uint64_t handle, DioramaBytes* result) { return guard(result, [=] { delete &script(handle); }); },
        [](uint64_t handle, DioramaBytes* result) {
            return guard(result, [=] { return Fields::read(script(handle)); });
        },
        [](uint64_t handle, DioramaBytes values, DioramaBytes* result) {
            return guard(result, [=] { Fields::write(script(handle), Value::decode(view(values))); });
        },
        [](uint64_t handle, float seconds, DioramaBytes* result) {
            return guard(result, [=] { script(handle).update(seconds); });
        },
        [](uint64_t handle, DioramaBytes name, DioramaBytes given, DioramaBytes* result) {
            return guard(result, [=] { return dispatch(script(handle), view(name), Value::decode(view(given))); });
        },
    };
    return &guest;
}

}  // namespace detail
}  // namespace diorama

/// Makes a class that derives from diorama::Script the file's script.
#define DIORAMA_SCRIPT(Class)                                                                   \
    extern "C" const DioramaGuest* diorama_guest(const DioramaHost* host) {                     \
        return ::diorama::detail::connect(host, []() -> ::diorama::Script* { return new Class(); }); \
    }
