//! A glTF file with its buffers and images.
//!
//! A buffer or an image is opened only when something first uses it. Every file that is opened joins the
//! scene's bundle, which goes to other players.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use glam::Affine3;
use percent_encoding::percent_decode_str;

use super::hierarchy::Hierarchy;
use super::json::{Header, Root};
use super::{extensions, geometry};
use crate::formats::document::Document;
use crate::formats::files::{Files, beside};
use crate::formats::text::decode_text;
use crate::formats::{Problem, Syntax, limits};
use crate::invalid::{Invalid, Key};
use crate::scene::Texture;

pub(super) const EXPORT_AGAIN: &str = "export the file again";
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const JPEG_SIGNATURE: &[u8] = b"\xff\xd8\xff";
/// The file's header and that of its first chunk.
const MIN_GLB_BYTES: usize = 20;

/// An item of one of the file's top-level lists, such as `("nodes", 3)`.
pub(super) type Item = (&'static str, usize);

pub(super) struct Asset<'a> {
    pub(super) document: Document,
    pub(super) root: Root,
    pub(super) hierarchy: Hierarchy,
    files: RefCell<&'a mut Files>,
    /// The binary chunk of a GLB file.
    embedded: Option<Vec<u8>>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    images: Vec<OnceCell<Option<Arc<Texture>>>>,
    /// The triangles that have been counted against the limit.
    triangles: Cell<u64>,
}

/// A node of the scene that draws a mesh.
#[derive(Clone, Copy)]
pub(super) struct DrawnNode {
    pub(super) node: usize,
    pub(super) mesh: usize,
    pub(super) world: Affine3,
}

/// The bytes of a buffer view.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) bytes: &'a [u8],
    /// Bytes from one element to the next; none if they are tightly packed.
    pub(super) stride: Option<usize>,
}

impl<'a> Asset<'a> {
    pub(super) fn open(path: &Path, files: &'a mut Files) -> Result<Self, Problem> {
        let (text, embedded) = unpack(path, &files.read(path)?)?;
        let document = Document::parse(path, text, Syntax::Json)?;
        let header: Header = document.read(&document.root)?;
        let version = header.asset.version.as_str();
        if version.split('.').next() != Some("2") {
            return Err(Problem::new(
                path,
                format!("this is glTF {version:.20}"),
                "export it as glTF 2.0",
            ));
        }
        let root: Root = document.read(&document.root)?;
        extensions::check(&document, &header, &root)?;
        let mut asset = Self {
            buffers: vec![OnceCell::new(); root.buffers.len()],
            images: vec![OnceCell::new(); root.images.len()],
            document,
            root,
            hierarchy: Hierarchy::default(),
            files: RefCell::new(files),
            embedded,
            triangles: Cell::new(0),
        };
        asset.hierarchy = Hierarchy::of_default_scene(&asset)?;
        let counts = asset
            .drawn_nodes()
            .map(|drawn| geometry::triangle_count(&asset, drawn.mesh, Some(drawn.node)));
        asset.count_triangles(counts.fold(0, u64::saturating_add))?;
        Ok(asset)
    }

    pub(super) fn path(&self) -> &Path {
        &self.document.path
    }

    /// The visible nodes of the scene that have a mesh, in the file's order.
    pub(super) fn drawn_nodes(&self) -> impl Iterator<Item = DrawnNode> {
        self.root
            .nodes
            .iter()
            .enumerate()
            .filter_map(|(node, keys)| {
                let placed = self
                    .hierarchy
                    .get(node)
                    .filter(|placed| placed.is_visible)?;
                Some(DrawnNode {
                    node,
                    mesh: keys.mesh?,
                    world: placed.world,
                })
            })
    }

    pub(super) fn node_name(&self, node: usize) -> String {
        self.root.nodes[node]
            .name
            .clone()
            .unwrap_or_else(|| format!("node {node}"))
    }

    /// Counts triangles that are about to be read, and refuses the file once there are too many.
    pub(super) fn count_triangles(&self, count: u64) -> Result<(), Problem> {
        self.triangles
            .set(self.triangles.get().saturating_add(count));
        limits::TRIANGLES.check(self.path(), self.triangles.get())
    }

    pub(super) fn warn(&self, warning: Problem) {
        self.files.borrow_mut().warn(warning);
    }

    /// A fault of `item`. The cause continues a sentence that begins with the item's name.
    pub(super) fn problem(&self, item: Item, cause: &str) -> Problem {
        self.problem_with_fix(item, cause, EXPORT_AGAIN)
    }

    pub(super) fn problem_with_fix(&self, (list, index): Item, cause: &str, fix: &str) -> Problem {
        let offset = self
            .document
            .root
            .follow(&[Key::Name(list), Key::Index(index)])
            .0
            .offset;
        self.document
            .problem(offset, format!("{list}[{index}] {cause}"), fix)
    }

    /// The fault of a node from which something invalid was built.
    pub(super) fn unusable_node(&self, node: usize, invalid: &Invalid) -> Problem {
        self.problem_with_fix(
            ("nodes", node),
            &format!("is unusable: {}", invalid.cause()),
            invalid.fix(),
        )
    }

    pub(super) fn item<'b, T>(&self, items: &'b [T], item: Item) -> Result<&'b T, Problem> {
        let (_, index) = item;
        items
            .get(index)
            .ok_or_else(|| self.problem(item, "is used, but is not in the file"))
    }

    pub(super) fn view(&self, index: usize) -> Result<View<'_>, Problem> {
        let item = ("bufferViews", index);
        let view = self.item(&self.root.buffer_views, item)?;
        let bytes = self
            .buffer(view.buffer)?
            .get(view.byte_offset..)
            .and_then(|rest| rest.get(..view.byte_length));
        let bytes = bytes.ok_or_else(|| self.problem(item, "runs past the end of its buffer"))?;
        Ok(View {
            bytes,
            stride: view.byte_stride.filter(|&stride| stride > 0),
        })
    }

    fn buffer(&self, index: usize) -> Result<&[u8], Problem> {
        let item = ("buffers", index);
        let Some(uri) = &self.item(&self.root.buffers, item)?.uri else {
            return self
                .embedded
                .as_deref()
                .ok_or_else(|| self.problem(item, "has no data"));
        };
        if let Some(bytes) = self.buffers[index].get() {
            return Ok(bytes);
        }
        let bytes = self.fetch(item, uri, |_| true)?;
        Ok(self.buffers[index].get_or_init(|| bytes))
    }

    /// The image at `index`. One that cannot be used gives a warning and none.
    pub(super) fn image(&self, index: usize) -> Option<Arc<Texture>> {
        let load = || {
            self.load_image(index)
                .map_err(|problem| self.warn(problem))
                .ok()
                .map(Arc::new)
        };
        match self.images.get(index) {
            Some(image) => image.get_or_init(load).clone(),
            None => load(),
        }
    }

    fn load_image(&self, index: usize) -> Result<Texture, Problem> {
        let item = ("images", index);
        let image = self.item(&self.root.images, item)?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.fetch(item, uri, |bytes| mime_type(bytes).is_some())?,
            (None, Some(view)) => self.view(view)?.bytes.to_vec(),
            (None, None) => return Err(self.problem(item, "has no data")),
        };
        let Some(mime_type) = mime_type(&bytes) else {
            return Err(self.problem_with_fix(
                item,
                "is neither PNG nor JPEG",
                "export it as one of those",
            ));
        };
        Ok(Texture { bytes, mime_type })
    }

    /// The bytes at `uri`. A file that `accept` refuses stays out of the bundle, and gives no bytes.
    fn fetch(&self, item: Item, uri: &str, accept: fn(&[u8]) -> bool) -> Result<Vec<u8>, Problem> {
        if let Some((_, data)) = uri
            .strip_prefix("data:")
            .and_then(|rest| rest.split_once("base64,"))
        {
            let decoded =
                base64::engine::general_purpose::STANDARD_NO_PAD.decode(data.trim_end_matches('='));
            return decoded
                .map_err(|error| self.problem(item, &format!("is not valid base64: {error}")));
        }
        let read = self
            .files
            .borrow_mut()
            .read_if(&beside(self.path(), &unescaped(uri)), accept);
        read.map(Option::unwrap_or_default).map_err(|problem| {
            self.problem_with_fix(
                item,
                &format!("names `{uri}`: {}", problem.cause()),
                problem.fix(),
            )
        })
    }
}

/// The type of an image by its signature; none unless it is PNG or JPEG.
fn mime_type(bytes: &[u8]) -> Option<&'static str> {
    if bytes.starts_with(PNG_SIGNATURE) {
        Some("image/png")
    } else if bytes.starts_with(JPEG_SIGNATURE) {
        Some("image/jpeg")
    } else {
        None
    }
}

/// The JSON, and the binary chunk if the file is a GLB that has one.
pub(in crate::formats) fn unpack(
    path: &Path,
    bytes: &[u8],
) -> Result<(String, Option<Vec<u8>>), Problem> {
    if !bytes.starts_with(b"glTF") {
        return Ok((decode_text(path, bytes)?, None));
    }
    let promised = bytes
        .get(8..)
        .and_then(<[u8]>::first_chunk)
        .map_or(0, |&length| u32::from_le_bytes(length) as usize);
    let Some(whole) = bytes
        .get(..promised)
        .filter(|whole| whole.len() >= MIN_GLB_BYTES)
    else {
        let cause = format!(
            "the header promises {promised} bytes, and the file has {}",
            bytes.len()
        );
        return Err(Problem::new(path, cause, "copy or export the file again"));
    };
    let glb = gltf::Glb::from_slice(whole).map_err(|error| {
        Problem::new(
            path,
            format!("this is not valid GLB: {error}"),
            EXPORT_AGAIN,
        )
    })?;
    Ok((
        decode_text(path, &glb.json)?
            .trim_end_matches('\0')
            .to_owned(),
        glb.bin.map(Vec::from),
    ))
}

/// A URI with `%20` and the like replaced by the characters that they stand for.
pub(in crate::formats) fn unescaped(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8_lossy().into_owned()
}
