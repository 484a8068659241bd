use std::fs;

use diorama_project::{read_text, read_text_if_present, write_atomically};

#[test]
fn writing_makes_folders_replaces_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a/b.json");
    assert_eq!(read_text_if_present(&path).unwrap(), None);
    write_atomically(&path, b"a long first text").unwrap();
    write_atomically(&path, b"second").unwrap();
    assert_eq!(read_text(&path).unwrap(), "second");
    assert_eq!(fs::read_dir(folder.path().join("a")).unwrap().count(), 1);
}

#[test]
fn a_failed_write_names_the_file_and_leaves_no_temporary_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("taken");
    fs::create_dir(&path).unwrap();
    let error = write_atomically(&path, b"text").unwrap_err();
    assert!(error.to_string().contains("taken: cannot write it"), "{error}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(read_text(&path).unwrap_err().cause, "it is not a file");
}

#[cfg(unix)]
#[test]
fn writing_goes_through_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("target"), folder.path().join("link"));
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(read_text(&target).unwrap(), "new");
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}
