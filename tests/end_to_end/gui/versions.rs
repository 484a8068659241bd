//! Git, comparisons, conflicts, and files that change under the editor.

use crate::support::{MAIN, Sandbox, assert_mentions};

#[test]
fn git_is_offered_once_and_a_comparison_lists_and_reverts_changes() {
    let project = Sandbox::of_cubes(&[("/Kept", [0.0; 3]), ("/Gone", [2.0, 0.0, 0.0])]);
    ["init", "add .", "commit -m first"].into_iter().for_each(|words| drop(project.git(words).succeeds()));
    let mut gui = project.gui();
    gui.click("Set up");
    assert_mentions(&project.read(".git/config"), &["merge \"diorama"]);

    gui.click("Gone");
    gui.press("Delete");
    gui.click("Kept");
    gui.fill("Position Y", "4");
    gui.run("Compare with");
    gui.press("Enter");
    gui.wait_for("/Gone");
    let field = gui.labels().into_iter().find(|label| label.starts_with("Transform.position")).unwrap();
    gui.click_at(gui.rect(&field).right_center() - egui::vec2(18.0, 0.0));
    assert_eq!(gui.position("Kept").y, 0.0);
    gui.move_to(gui.rect("Gone").center());
    gui.click("Bring back");
    gui.wait_for("No object differs");

    gui.press("Ctrl+S");
    gui.run("Close project");
    gui.click("game");
    assert!(!gui.shows("This project is in git"));
}

#[test]
fn a_change_on_disk_is_merged_and_its_conflict_is_resolved_in_the_panel_with_undo() {
    let project = Sandbox::of_cubes(&[("/Door", [1.0, 0.0, 0.0])]);
    let mut gui = project.gui();
    gui.click("Door");
    gui.fill("Position X", "2");
    project.write(MAIN, project.read(MAIN).replace("[1, 0, 0]", "[3, 0, 0]").replace("Door", "Gate"));
    gui.wait_for("1 conflict");
    assert_eq!(gui.position("Gate").x, 2.0);
    gui.click("Resolve");
    gui.click("Take theirs: [3, 0, 0]");
    assert!(gui.position("Gate").x == 3.0 && gui.shows("No conflicts"));
    gui.press("Ctrl+Z");
    assert!(gui.position("Gate").x == 2.0 && gui.shows("Keep ours: [2, 0, 0]"));
}
