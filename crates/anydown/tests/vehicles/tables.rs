//! Tables for scene files, whose parent is a frame called `world`.
#![allow(dead_code, reason = "each test program uses a part of this")]

/// Flat ground at y = 0, with g = 10.
pub(crate) const FLOOR: &str = r#"
[[source]]
name = "floor"
shape = "plane"
strength = 10
parent = "world"
"#;

/// The height of the centre of [`car`] when it hovers: half its thickness, plus `hover_height`.
pub(crate) const RIDE_HEIGHT: f32 = 0.9;

/// Returns the table of a car that is 1.8 m wide, 0.6 m thick and 3.6 m long.
pub(crate) fn car(name: &str, keys: &str) -> String {
    format!(
        "[[vehicle]]\nname = '{name}'\nkind = 'car'\nparent = 'world'\nseat = [0, 0.3, 0]\n\
         shape = {{ type = 'box', size = [1.8, 0.6, 3.6] }}\n{keys}\n"
    )
}

/// Returns the tables of a ship whose outside is 6 m by 4 m by 12 m, and whose deck is at y = −1.8.
pub(crate) fn ship(keys: &str) -> String {
    format!(
        r#"
[[vehicle]]
name = "ship"
kind = "ship"
parent = "world"
seat = [0, -1.8, -4.5]
{keys}

[[solid]]
parent = "ship"
shape = {{ type = "box", size = [5.6, 3.6, 11.6] }}
inside = true
thickness = 0.2

[[source]]
name = "deck"
parent = "ship"
shape = "plane"
position = [0, -1.8, 0]
strength = 10
solid = false
area_only = true

[[area]]
parent = "ship"
shape = {{ type = "box", size = [5.8, 3.8, 11.8] }}
sources = ["deck"]
"#
    )
}

pub(crate) fn solid(shape: &str, keys: &str) -> String {
    format!("[[solid]]\nparent = 'world'\nshape = {{ {shape} }}\n{keys}\n")
}
