//! Identifies an item of one of a glTF file's top-level arrays, so that an error can name and locate it.

use std::fmt::{self, Display};

use crate::invalid::Key;

/// An index into a top-level array. It displays as `nodes[3]`.
#[derive(Clone, Copy)]
pub(super) enum Item {
    Accessor(usize),
    Buffer(usize),
    BufferView(usize),
    Image(usize),
    Mesh(usize),
    Node(usize),
    Scene(usize),
    Skin(usize),
    Texture(usize),
}

impl Item {
    fn array_and_index(self) -> (&'static str, usize) {
        match self {
            Self::Accessor(index) => ("accessors", index),
            Self::Buffer(index) => ("buffers", index),
            Self::BufferView(index) => ("bufferViews", index),
            Self::Image(index) => ("images", index),
            Self::Mesh(index) => ("meshes", index),
            Self::Node(index) => ("nodes", index),
            Self::Scene(index) => ("scenes", index),
            Self::Skin(index) => ("skins", index),
            Self::Texture(index) => ("textures", index),
        }
    }

    pub(super) fn index(self) -> usize {
        let (_, index) = self.array_and_index();
        index
    }

    /// Returns the path from the root of the JSON to this item.
    pub(super) fn key_path(self) -> [Key; 2] {
        let (array, index) = self.array_and_index();
        [Key::Name(array), Key::Index(index)]
    }
}

impl Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (array, index) = self.array_and_index();
        write!(f, "{array}[{index}]")
    }
}
