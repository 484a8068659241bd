// Vectors, objects and components.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace diorama {

class Value;
struct Component;

struct Vec3 {
    float x = 0, y = 0, z = 0;

    Vec3 operator+(Vec3 other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vec3 operator-(Vec3 other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vec3 operator-() const { return {-x, -y, -z}; }
    Vec3 operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
    Vec3 operator/(float divisor) const { return {x / divisor, y / divisor, z / divisor}; }
    Vec3& operator+=(Vec3 other) { return *this = *this + other; }
    Vec3& operator-=(Vec3 other) { return *this = *this - other; }
    bool operator==(Vec3 other) const { return x == other.x && y == other.y && z == other.z; }
    bool operator!=(Vec3 other) const { return !(*this == other); }

    float dot(Vec3 other) const { return x * other.x + y * other.y + z * other.z; }
    Vec3 cross(Vec3 b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
    float length() const { return std::sqrt(dot(*this)); }
    /// Zero stays zero.
    Vec3 normalized() const { return *this == Vec3{} ? *this : *this / length(); }
};

/// In sRGB, from 0 to 1.
struct Color {
    float r = 1, g = 1, b = 1, a = 1;
};

/// The path of one of the project's files, which follows it when it is moved. Empty for none.
struct Asset {
    std::string path;
};

/// What an argument that is left out has.
const Value& nil();

/// An object's id, or none. It may outlive the object: see `exists`.
class Object {
public:
    // Spelled out, since default arguments below need it before the class is complete.
    Object() : bits_(0), is_some_(false) {}
    explicit Object(uint64_t id_bits) : bits_(id_bits), is_some_(true) {}

    explicit operator bool() const { return is_some_; }
    bool operator==(Object other) const { return is_some_ == other.is_some_ && bits_ == other.bits_; }
    bool operator!=(Object other) const { return !(*this == other); }
    bool operator<(Object other) const { return bits_ < other.bits_; }
    uint64_t bits() const { return bits_; }

    Vec3 position() const { return vector(0); }
    Vec3 rotation() const { return vector(1); }
    Vec3 scale() const { return vector(2); }
    Vec3 world_position() const { return vector(3); }
    void set_position(Vec3 value) const { write_vector(0, value); }
    void set_rotation(Vec3 degrees) const { write_vector(1, degrees); }
    void set_scale(Vec3 value) const { write_vector(2, value); }
    void set_world_position(Vec3 value) const { write_vector(3, value); }

    std::string id() const { return property<std::string>("id"); }
    bool exists() const { return is_some_ && property<bool>("exists"); }
    std::string name() const { return property<std::string>("name"); }
    std::string tag() const { return property<std::string>("tag"); }
    bool active() const { return property<bool>("active"); }
    Object parent() const { return property<Object>("parent"); }
    std::vector<Object> children() const { return property<std::vector<Object>>("children"); }
    Vec3 forward() const { return property<Vec3>("forward"); }
    Vec3 right() const { return property<Vec3>("right"); }
    Vec3 up() const { return property<Vec3>("up"); }
    void set_name(std::string_view value) const { write_property("name", value); }
    void set_tag(std::string_view value) const { write_property("tag", value); }
    void set_active(bool value) const { write_property("active", value); }

    /// `object.component("Light")`, which is false if it has none.
    Component component(std::string_view kind) const;

#include "object_methods.inc"

private:
    template <class T> T property(std::string_view key) const;
    template <class T> void write_property(std::string_view key, T value) const;
    Vec3 vector(uint32_t which) const;
    void write_vector(uint32_t which, Vec3 value) const;

    uint64_t bits_;
    bool is_some_;
};

/// One component of an object, or none. It holds no values, so it is never out of date.
struct Component {
    Object object;
    std::string name;

    explicit operator bool() const { return bool(object); }

    /// A field, by its name in the reference of components.
    template <class T = Value> T get(std::string_view field) const;
    /// Nil gives the field its default.
    void set(std::string_view field, const Value& value) const;
};

}  // namespace diorama
