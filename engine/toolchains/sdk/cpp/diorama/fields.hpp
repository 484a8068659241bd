// The members that the inspector shows, and those that a reload keeps.
#pragma once

#include "value.hpp"

namespace diorama {

/// Given to `fields`, which names each member once. That one list declares them, reads them and writes them.
///
/// A member is a number, bool, std::string, Vec3, Color, Object, Component or Asset; a struct with a `fields` of its
/// own; or a std::vector of any of those. The options apply to the member that was added last.
class Fields {
public:
    /// Shows the member in the inspector. Its initial value is the default.
    template <class T> Fields& add(const char* name, T& member) {
        if (mode_ != Mode::declare) return keep(name, member);
        finish();
        name_ = name;
        last_ = declare(member);
        return *this;
    }

    /// Keeps the member across a reload, without showing it.
    template <class T> Fields& keep(const char* name, T& member) {
        if (mode_ == Mode::read) table_.insert(name, read(member));
        if (mode_ == Mode::write) {
            if (const auto value = table_.find(name)) write(member, *value);
        }
        return *this;
    }

    Fields& doc(const char* text) { return option("doc", text); }
    Fields& unit(const char* text) { return option("unit", text); }
    Fields& at_least(double bound) { return option("min", bound); }
    Fields& at_most(double bound) { return option("max", bound); }
    /// Which component a Component is.
    Fields& component(const char* name) { return option("component", name); }
    /// Makes a std::string one of these names.
    Fields& choices(std::initializer_list<Value> names) { return option("choices", Value::list(names)); }

    template <class T> static Value declare(T& member) {
        if constexpr (IsGroup<T>::value) {
            return declaration("group", visit(member, Mode::declare, Value::table()));
        } else if constexpr (detail::IsVector<T>::value) {
            typename T::value_type item{};
            return declaration("list", declare(item));
        } else {
            return declaration(kind<T>(), member);
        }
    }

    template <class T> static Value read(T& member) {
        if constexpr (IsGroup<T>::value) {
            return visit(member, Mode::read, Value::table());
        } else if constexpr (detail::IsVector<T>::value && !std::is_same_v<T, std::vector<bool>>) {
            Value all = Value::list();
            for (auto& item : member) all.push(read(item));
            return all;
        } else {
            return member;
        }
    }

    /// Passes over a value of the wrong type.
    template <class T> static void write(T& member, const Value& value) {
        if constexpr (IsGroup<T>::value) {
            visit(member, Mode::write, value);
        } else if constexpr (detail::IsVector<T>::value && !std::is_same_v<T, std::vector<bool>>) {
            if (value.kind() != Value::Kind::list) return;
            member.clear();
            value.each([&](const Value& item) { write(member.emplace_back(), item); });
        } else {
            value.read(member);
        }
    }

private:
    enum class Mode { declare, read, write };

    template <class T, class = void> struct IsGroup : std::false_type {};
    template <class T>
    struct IsGroup<T, std::void_t<decltype(std::declval<T&>().fields(std::declval<Fields&>()))>> : std::true_type {};

    Fields(Mode mode, Value table) : mode_(mode), table_(std::move(table)) {}

    template <class T> DIORAMA_OUTLINED static Value visit(T& group, Mode mode, Value table) {
        Fields visitor(mode, std::move(table));
        group.fields(visitor);
        visitor.finish();
        return std::move(visitor.table_);
    }

    template <class T> static constexpr const char* kind() {
        if (std::is_same_v<T, bool>) return "boolean";
        if (std::is_integral_v<T>) return "integer";
        if (std::is_arithmetic_v<T>) return "number";
        if (std::is_same_v<T, Vec3>) return "vector";
        if (std::is_same_v<T, Color>) return "color";
        if (std::is_same_v<T, Object>) return "object";
        if (std::is_same_v<T, Component>) return "component";
        if (std::is_same_v<T, Asset>) return "asset";
        return "text";
    }

    DIORAMA_OUTLINED static Value declaration(const char* of_kind, const Value& value) {
        Value made = Value::table();
        made.insert("kind", of_kind);
        made.insert("value", value);
        return made;
    }

    DIORAMA_OUTLINED Fields& option(const char* key, const Value& value) {
        if (name_) last_.insert(key, value);
        return *this;
    }

    DIORAMA_OUTLINED void finish() {
        if (name_) table_.insert(std::exchange(name_, nullptr), last_);
    }

    Mode mode_;
    Value table_;
    /// The declaration that options go to.
    const char* name_ = nullptr;
    Value last_;
};

}  // namespace diorama
