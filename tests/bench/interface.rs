//! A frame of the editor's interface while a long list scrolls. The viewport's picture is unchanged, so is not drawn.

use std::time::Duration;

use diorama_tests::Gui;

use crate::{
    Result,
    figure::{Figure, medians, time},
    grid::{Grid, LARGE, SMALL},
};

const FRAMES: usize = 300;

fn scrolling(guis: [&mut Gui; 2]) -> Result<[Duration; 2]> {
    // Waits for the pictures, which a software renderer draws on the same cores.
    let mut guis = guis.map(|gui| (gui.picture(), gui).1);
    medians(FRAMES, |frame| {
        let lines = if frame / 6 % 2 == 0 { -1.0 } else { 1.0 };
        let [first, second] = guis.each_mut().map(|gui| {
            time(|| {
                gui.scroll(lines);
                Ok(())
            })
        });
        Ok([first?, second?])
    })
}

fn outliner(grid: &Grid) -> Gui {
    let mut gui = grid.gui();
    gui.click("Expand all");
    gui.click("Cube3");
    gui
}

fn explorer(grid: &Grid, files: usize) -> Result<Gui> {
    std::fs::create_dir_all(grid.root().join("assets"))?;
    (0..files)
        .try_for_each(|number| std::fs::write(grid.root().join(format!("assets/note {number}.txt")), ""))?;
    let mut gui = grid.gui();
    gui.click("note 1.txt");
    Ok(gui)
}

pub fn measure() -> Result<Vec<Figure>> {
    let [large, small] = [Grid::new(LARGE)?, Grid::new(SMALL)?];
    let [objects, few_objects] = scrolling([&mut outliner(&large), &mut outliner(&small)])?;
    let [full, sparse] = [Grid::new(100)?, Grid::new(100)?];
    let [files, few_files] = scrolling([&mut explorer(&full, 10_000)?, &mut explorer(&sparse, 100)?])?;
    Ok(vec![
        Figure::under_twice("Interface frame, 100,000 rows open", objects, "1,000 rows", few_objects),
        Figure::under_twice("Interface frame, 10,000 files", files, "100 files", few_files),
    ])
}
