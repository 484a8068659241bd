use std::{
    fs,
    io::{Cursor, Write},
};

use diorama_mods::{Contents, MAX_BYTES, MAX_ENTRIES};
use serde_json::json;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::manifest;

/// Each file holds a manifest. One called `link` is a link.
fn archive(names: &[impl AsRef<str>]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for name in names.iter().map(AsRef::as_ref) {
        if name == "link" {
            writer.add_symlink(name, "mod.json", options).unwrap();
        } else {
            writer.start_file(name, options).unwrap();
            writer.write_all(manifest("A.B", json!({})).as_bytes()).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

/// The files that it unpacks to. A refusal leaves the folder's old file, and nothing else.
fn unpack(bytes: &[u8]) -> Result<Vec<String>, String> {
    let folder = tempfile::tempdir().unwrap();
    let (package, out) = (folder.path().join("a.zip"), folder.path().join("out"));
    fs::create_dir(&out)
        .and_then(|()| fs::write(out.join("old"), ""))
        .and_then(|()| fs::write(&package, bytes))
        .unwrap();
    let outcome = Contents::open(&package).and_then(|it| it.extract(&out).map_err(|error| error.to_string()));
    let files = Vec::from_iter(Contents::open(&out).unwrap().files().clone());
    assert_eq!((folder.path().read_dir().unwrap().count(), files == ["old"]), (2, outcome.is_err()));
    outcome.map(|()| files)
}

/// As if its last entry said that it unpacks to `size`.
fn stating(size: u32) -> Vec<u8> {
    let mut bytes = archive(&["mod.json", "big"]);
    let header = bytes.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    bytes[header + 24..][..4].copy_from_slice(&size.to_le_bytes());
    bytes
}

#[test]
fn a_folder_packed_whole_on_any_system_is_the_same_mod() {
    let names =
        ["Mi mod/mod.json", "Mi mod\\game\\señal.txt", "Mi mod/.DS_Store", "__MACOSX/Mi mod/._mod.json"];
    assert_eq!(unpack(&archive(&names)).unwrap(), ["game/señal.txt", "mod.json"]);
}

#[test]
fn paths_that_lead_out_links_and_damage_are_refused() {
    for (name, expected) in [
        ("../evil", "leads out"),
        ("a\\..\\..\\evil", "leads out"),
        ("a/.. /evil", "leads out"),
        ("/evil", "absolute"),
        ("C:\\evil", "absolute"),
        ("link", "is a link"),
        ("MOD.JSON", "twice"),
    ] {
        let error = unpack(&archive(&["mod.json", name])).unwrap_err();
        assert!(error.contains(expected), "{name}: {error}");
    }
    assert!(unpack(&archive(&["mod.json"])[..60]).unwrap_err().contains("not a sound ZIP"));
}

#[test]
fn too_many_entries_or_bytes_are_refused_whatever_the_archive_states() {
    let many: Vec<String> = (0..=MAX_ENTRIES).map(|number| number.to_string()).collect();
    assert!(unpack(&archive(&many)).unwrap_err().contains("more than 20000 entries"));
    assert!(unpack(&stating(MAX_BYTES as u32)).unwrap_err().contains("more than 1024 MiB"));
    assert!(unpack(&stating(3)).unwrap_err().contains("big: "));
}

#[cfg(unix)]
#[test]
fn a_folder_with_a_link_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("..", folder.path().join("up")).unwrap();
    assert!(Contents::open(folder.path()).err().unwrap().contains("up is a link"));
}
