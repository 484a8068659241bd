// Plain values, their encoding, and calls into Diorama.
#pragma once

#include <cstring>
#include <initializer_list>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "../diorama.h"
#include "objects.hpp"

// Inlining these makes every script slower to compile, and none faster.
#ifdef _MSC_VER
#define DIORAMA_OUTLINED __declspec(noinline)
#else
#define DIORAMA_OUTLINED __attribute__((noinline))
#endif

namespace diorama {

struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

namespace detail {

template <class T> struct IsVector : std::false_type {};
template <class T> struct IsVector<std::vector<T>> : std::true_type {};
template <class T> struct IsOptional : std::false_type {};
template <class T> struct IsOptional<std::optional<T>> : std::true_type {};

inline const DioramaHost* host = nullptr;

inline DioramaBytes bytes(std::string_view text) {
    return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

inline std::string_view view(DioramaBytes data) {
    return data.size ? std::string_view(reinterpret_cast<const char*>(data.data), data.size) : "";
}

}  // namespace detail

/// Any plain value. It holds its own encoding, so that passing it on is a copy of bytes.
class Value {
public:
    enum class Kind { nil, boolean = 2, number, text, vector, object, component, list, table };

    Value() : code_(1, '\0') {}
    Value(std::nullopt_t) : Value() {}
    Value(bool flag) : code_(1, flag ? '\2' : '\1') {}
    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0> Value(T number) {
        start(Kind::number, double(number));
    }
    DIORAMA_OUTLINED Value(std::string_view text) { start(Kind::text, uint32_t(text.size())).append(text); }
    Value(const char* text) : Value(std::string_view(text)) {}
    Value(const std::string& text) : Value(std::string_view(text)) {}
    Value(Vec3 vector) { start(Kind::vector, vector); }
    Value(Object object) : Value() {
        if (object) start(Kind::object, object.bits());
    }
    Value(const Component& component) : Value() {
        if (component) start(Kind::component, component.object.bits()).append(Value(component.name).code_, 1);
    }
    Value(Color color) : Value(list({color.r, color.g, color.b, color.a})) {}
    Value(const Asset& asset) : Value(asset.path.empty() ? Value() : Value(asset.path)) {}
    template <class T> Value(const std::optional<T>& value) : Value(value ? Value(*value) : Value()) {}
    template <class T> Value(const std::vector<T>& all) : Value(list()) {
        for (const auto& item : all) push(item);
    }

    DIORAMA_OUTLINED static Value list(std::initializer_list<Value> all = {}) {
        Value made;
        made.start(Kind::list, uint32_t(0));
        for (const Value& item : all) made.push(item);
        return made;
    }

    /// `Value::table({{"volume", 0.5}, {"bus", "music"}})`
    DIORAMA_OUTLINED static Value table(std::initializer_list<std::pair<Value, Value>> all = {}) {
        Value made;
        made.start(Kind::table, uint32_t(0));
        for (const auto& member : all) made.insert(member.first, member.second);
        return made;
    }

    /// Appends to a list.
    DIORAMA_OUTLINED void push(const Value& item) { grow(Kind::list).append(item.code_); }

    /// Adds a member to a table that lacks it.
    DIORAMA_OUTLINED void insert(const Value& key, const Value& value) {
        grow(Kind::table).append(key.code_).append(value.code_);
    }

    Kind kind() const { return code_[0] == '\1' ? Kind::boolean : Kind(code_[0]); }
    bool is_nil() const { return kind() == Kind::nil; }
    bool operator==(const Value& other) const { return code_ == other.code_; }
    bool operator!=(const Value& other) const { return code_ != other.code_; }

    /// How many items or members it has.
    size_t size() const { return kind() >= Kind::list ? load<uint32_t>(1) : 0; }

    /// Gives `visit` each item of a list, or each key and then its value of a table.
    template <class Visit> void each(Visit visit) const {
        for (size_t at = 5; kind() >= Kind::list && at < code_.size();) visit(next(at));
    }

    /// A list's item, from 0; nil for anything else.
    DIORAMA_OUTLINED Value at(size_t index) const {
        if (kind() != Kind::list || index >= size()) return {};
        size_t offset = 5;
        while (index--) offset = skip(offset);
        return next(offset);
    }

    /// A table's member, if it has that one.
    DIORAMA_OUTLINED std::optional<Value> find(const Value& key) const {
        for (size_t offset = 5; kind() == Kind::table && offset < code_.size(); offset = skip(offset)) {
            if (next(offset) == key) return next(offset);
        }
        return std::nullopt;
    }

    /// A table's member; nil for anything else.
    Value operator[](std::string_view key) const { return find(key).value_or(Value()); }

    /// Says whether it is of that type, and leaves `out` alone if not. Nil is an object, component or asset.
    template <class T> bool read(T& out) const {
        const Kind is = kind();
        if constexpr (std::is_same_v<T, Value>) {
            out = *this;
        } else if constexpr (std::is_same_v<T, bool>) {
            if (is != Kind::boolean) return false;
            out = code_[0] == '\2';
        } else if constexpr (std::is_arithmetic_v<T>) {
            if (is != Kind::number) return false;
            const double number = load<double>(1);
            if constexpr (std::is_integral_v<T>) {
                if (!(std::fabs(number) < 9e18)) return false;
                out = T(int64_t(number));
            } else {
                out = T(number);
            }
        } else if constexpr (std::is_same_v<T, std::string>) {
            if (is != Kind::text) return false;
            out.assign(code_, 5);
        } else if constexpr (std::is_same_v<T, Vec3>) {
            if (is != Kind::vector) return false;
            out = load<Vec3>(1);
        } else if constexpr (std::is_same_v<T, Color>) {
            return size() == 4 && at(0).read(out.r) && at(1).read(out.g) && at(2).read(out.b) && at(3).read(out.a);
        } else if constexpr (detail::IsVector<T>::value) {
            T all;
            bool fits = is == Kind::list;
            each([&](const Value& item) {
                typename T::value_type one{};
                fits = fits && item.read(one);
                all.push_back(std::move(one));
            });
            if (!fits) return false;
            out = std::move(all);
        } else if (is == Kind::nil) {
            out = T();
        } else if constexpr (std::is_same_v<T, Object>) {
            if (is != Kind::object) return false;
            out = Object(load<uint64_t>(1));
        } else if constexpr (std::is_same_v<T, Component>) {
            if (is != Kind::component) return false;
            out = Component{Object(load<uint64_t>(1)), code_.substr(13)};
        } else if constexpr (std::is_same_v<T, Asset>) {
            return read(out.path);
        } else {
            static_assert(detail::IsOptional<T>::value, "this type is not plain data");
            typename T::value_type inner{};
            if (!read(inner)) return false;
            out = std::move(inner);
        }
        return true;
    }

    /// Throws for a value of another type.
    template <class T> T to() const {
        T out{};
        if (!read(out)) refuse();
        return out;
    }

    /// As `diorama.h` gives it.
    const std::string& encoded() const { return code_; }

    /// No bytes are nil.
    DIORAMA_OUTLINED static Value decode(std::string_view code) {
        Value made;
        if (!code.empty()) made.code_.assign(code);
        return made;
    }

private:
    template <class T> DIORAMA_OUTLINED std::string& start(Kind tag, T head) {
        return code_.assign(1, char(tag)).append(reinterpret_cast<const char*>(&head), sizeof head);
    }

    template <class T> T load(size_t offset) const {
        T value;
        std::memcpy(&value, code_.data() + offset, sizeof value);
        return value;
    }

    std::string& grow(Kind wanted) {
        if (kind() != wanted) refuse();
        const uint32_t count = load<uint32_t>(1) + 1;
        std::memcpy(code_.data() + 1, &count, sizeof count);
        return code_;
    }

    /// Where the value that starts at `offset` ends.
    DIORAMA_OUTLINED size_t skip(size_t offset) const {
        constexpr size_t heads[] = {1, 1, 1, 9, 5, 13, 9, 13, 5, 5};
        for (size_t left = 1; left > 0; left--) {
            const Kind tag = Kind(code_[offset]);
            offset += heads[size_t(tag)];
            if (tag == Kind::text || tag == Kind::component) offset += load<uint32_t>(offset - 4);
            if (tag >= Kind::list) left += size_t(load<uint32_t>(offset - 4)) * (tag == Kind::table ? 2 : 1);
        }
        return offset;
    }

    Value next(size_t& offset) const {
        const size_t first = std::exchange(offset, skip(offset));
        return decode(std::string_view(code_.data() + first, offset - first));
    }

    [[noreturn]] DIORAMA_OUTLINED void refuse() const {
        const char* const kinds[] = {"nil",      "",          "a boolean",   "a number", "text",
                                     "a vector", "an object", "a component", "a list",   "a table"};
        throw Error(std::string("the value is ") + kinds[size_t(kind())] + ", which is not the type asked for");
    }

    std::string code_;
};

inline const Value& nil() {
    static const Value value;
    return value;
}

/// Runs a function by the name that it has in Luau, with a list of arguments.
DIORAMA_OUTLINED inline Value call_with(std::string_view function, const Value& arguments) {
    if (!detail::host) throw Error("Diorama can be called only in a callback: move this into start");
    DioramaBytes result{};
    if (detail::host->call(detail::bytes(function), detail::bytes(arguments.encoded()), &result) != DIORAMA_OK) {
        throw Error(std::string(detail::view(result)));
    }
    return Value::decode(detail::view(result));
}

/// `call("physics.push", {object, Vec3{0, 5, 0}})`
DIORAMA_OUTLINED inline Value call(std::string_view function, std::initializer_list<Value> arguments = {}) {
    return call_with(function, Value::list(arguments));
}

template <class T> T Object::property(std::string_view key) const {
    return call("Object.get", {*this, key}).template to<T>();
}

template <class T> void Object::write_property(std::string_view key, T value) const {
    call("Object.set", {*this, key, value});
}

namespace detail {
inline constexpr const char* vectors[] = {"position", "rotation", "scale", "world_position"};
}

inline Vec3 Object::vector(uint32_t which) const {
    float xyz[3];
    if (is_some_ && detail::host->get_vector(bits_, which, xyz) == DIORAMA_OK) return {xyz[0], xyz[1], xyz[2]};
    return property<Vec3>(detail::vectors[which]);
}

inline void Object::write_vector(uint32_t which, Vec3 value) const {
    const float xyz[] = {value.x, value.y, value.z};
    if (!is_some_ || detail::host->set_vector(bits_, which, xyz) != DIORAMA_OK) {
        write_property(detail::vectors[which], value);
    }
}

inline Component Object::component(std::string_view kind) const { return property<Component>(kind); }

template <class T> T Component::get(std::string_view field) const {
    return call("Component.get", {*this, field}).template to<T>();
}

inline void Component::set(std::string_view field, const Value& value) const {
    call("Component.set", {*this, field, value});
}

}  // namespace diorama
