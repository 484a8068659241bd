//! Compiled mods outlive versions of Diorama. Add a member at the end of a list here, and never change one.

use std::{mem::offset_of, process::Command};

use diorama_native::abi::{Bytes, GuestTable, HostTable, VECTORS, VERSION};

const WORD: usize = size_of::<usize>();

macro_rules! members {
    ($table:ty: $($name:ident $signature:literal),*) => {
        vec![$((stringify!($name), offset_of!($table, $name), $signature)),*]
    };
}

/// Each table's name in C and size in Rust, and its functions with their offsets in Rust and parameters in C.
#[allow(clippy::type_complexity)]
fn tables() -> [(&'static str, usize, Vec<(&'static str, usize, &'static str)>); 2] {
    let host = members!(HostTable:
        call "DioramaBytes, DioramaBytes, DioramaBytes *",
        get_vector "uint64_t, uint32_t, float *",
        set_vector "uint64_t, uint32_t, const float *");
    let guest = members!(GuestTable:
        describe "DioramaBytes *",
        create "uint64_t, uint64_t *, DioramaBytes *",
        destroy "uint64_t, DioramaBytes *",
        get "uint64_t, DioramaBytes *",
        set "uint64_t, DioramaBytes, DioramaBytes *",
        update "uint64_t, float, DioramaBytes *",
        event "uint64_t, DioramaBytes, DioramaBytes, DioramaBytes *");
    [("DioramaHost", size_of::<HostTable>(), host), ("DioramaGuest", size_of::<GuestTable>(), guest)]
}

#[test]
fn the_tables_start_with_version_and_size_and_no_member_moves() {
    assert_eq!([offset_of!(HostTable, version), offset_of!(HostTable, size)], [0, 4]);
    assert_eq!([offset_of!(GuestTable, version), offset_of!(GuestTable, size)], [0, 4]);
    assert_eq!([offset_of!(Bytes, data), offset_of!(Bytes, size)], [0, WORD]);
    assert_eq!(VECTORS[..4], ["position", "rotation", "scale", "world_position"]);
    for (table, _, members) in tables() {
        for (index, (name, offset, _)) in members.into_iter().enumerate() {
            assert_eq!(offset, 8 + index * WORD, "{table}.{name} has moved");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_header_is_c_and_agrees_with_rust() {
    let mut facts = vec![
        format!("DIORAMA_VERSION == {VERSION} && DIORAMA_OK == 0 && DIORAMA_FAILED == 1"),
        "DIORAMA_POSITION == 0 && DIORAMA_ROTATION == 1 && DIORAMA_SCALE == 2 && DIORAMA_WORLD_POSITION == 3"
            .into(),
        format!("offsetof(DioramaBytes, size) == {WORD}"),
    ];
    for (table, size, members) in tables() {
        facts.push(format!(
            "sizeof({table}) == {size} && offsetof({table}, version) == 0 && offsetof({table}, size) == 4"
        ));
        for (name, offset, parameters) in members {
            facts.push(format!("offsetof({table}, {name}) == {offset}"));
            facts.push(format!("_Generic((({table} *)0)->{name}, int32_t (*)({parameters}): 1, default: 0)"));
        }
    }
    let checks: String = facts.iter().map(|fact| format!("_Static_assert({fact}, \"\");\n")).collect();
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("table.c");
    std::fs::write(&file, format!("{}{checks}", diorama_native::C_HEADER)).unwrap();
    let output = Command::new("cc")
        .args(["-std=c11", "-pedantic-errors", "-fsyntax-only"])
        .arg(file)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
