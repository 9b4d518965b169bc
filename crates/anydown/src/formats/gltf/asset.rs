//! A parsed glTF file with its buffers and images.
//!
//! A buffer or an image is loaded only when something first uses it, because every file that is read joins
//! the scene's bundle, which is sent to other players.

use std::cell::{Cell, OnceCell, RefCell};
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use glam::Affine3;

use super::hierarchy::Hierarchy;
use super::item::Item;
use super::json::{Header, Root};
use super::transform::Decomposed;
use super::{EXPORT_AGAIN, extensions, geometry, glb, uri};
use crate::formats::document::Document;
use crate::formats::file_reader::FileReader;
use crate::formats::paths::resolve_reference;
use crate::formats::{Problem, Syntax, limits};
use crate::invalid::Invalid;
use crate::scene::Texture;

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const JPEG_SIGNATURE: &[u8] = b"\xff\xd8\xff";

/// An open glTF file.
pub(super) struct Asset<'a> {
    /// The untyped JSON, from which extensions are read and in which errors are located.
    pub(super) document: Document,
    /// The core glTF properties, deserialized from `document`.
    pub(super) root: Root,
    pub(super) hierarchy: Hierarchy,
    files: RefCell<&'a mut FileReader>,
    /// The binary chunk of a GLB file, which is the content of a buffer that has no URI.
    binary_chunk: Option<Vec<u8>>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    /// The images that have been loaded. One that failed to load is cached as `None`.
    images: Vec<OnceCell<Option<Arc<Texture>>>>,
    /// The number of triangles that have been counted against the limit.
    triangle_count: Cell<u64>,
}

/// A visible node of the scene that has a mesh.
#[derive(Clone, Copy)]
pub(super) struct DrawnNode {
    pub(super) node: usize,
    pub(super) mesh: usize,
    pub(super) world_transform: Affine3,
}

/// The bytes of a buffer view.
#[derive(Clone, Copy)]
pub(super) struct BufferViewData<'a> {
    pub(super) bytes: &'a [u8],
    /// The distance in bytes from one element to the next, or `None` if they are tightly packed.
    pub(super) stride: Option<usize>,
}

impl<'a> Asset<'a> {
    /// Parses the file at `path`, and checks its version, its extensions and the triangles that it draws.
    pub(super) fn open(path: &Path, files: &'a mut FileReader) -> Result<Self, Problem> {
        let chunks = glb::unpack(path, &files.read(path)?)?;
        let document = Document::parse(path, chunks.json, Syntax::Json)?;
        let header: Header = document.deserialize(&document.root)?;
        let version = header.asset.version.as_str();
        if version.split('.').next() != Some("2") {
            let cause = format!("this is glTF {version:.20}");
            return Err(Problem::new(path, cause, "export it as glTF 2.0"));
        }
        let root: Root = document.deserialize(&document.root)?;
        extensions::check(&document, &header, &root)?;
        let mut asset = Self {
            buffers: vec![OnceCell::new(); root.buffers.len()],
            images: vec![OnceCell::new(); root.images.len()],
            document,
            root,
            hierarchy: Hierarchy::default(),
            files: RefCell::new(files),
            binary_chunk: chunks.binary,
            triangle_count: Cell::new(0),
        };
        asset.hierarchy = Hierarchy::of_default_scene(&asset)?;
        let drawn_triangles = asset
            .drawn_nodes()
            .map(|drawn| geometry::triangle_count(&asset, drawn.mesh, Some(drawn.node)))
            .fold(0, u64::saturating_add);
        asset.count_triangles(drawn_triangles)?;
        Ok(asset)
    }

    pub(super) fn path(&self) -> &Path {
        &self.document.path
    }

    /// Returns the visible nodes of the scene that have a mesh, in the file's order.
    pub(super) fn drawn_nodes(&self) -> impl Iterator<Item = DrawnNode> {
        (0..self.root.nodes.len()).filter_map(|node| {
            let scene_node = self.hierarchy.get(node).filter(|node| node.is_visible)?;
            Some(DrawnNode {
                node,
                mesh: self.root.nodes[node].mesh?,
                world_transform: scene_node.world_transform,
            })
        })
    }

    /// Returns the name of `node`. One that has none is named after its index.
    pub(super) fn node_name(&self, node: usize) -> String {
        match &self.root.nodes[node].name {
            Some(name) => name.clone(),
            None => format!("node {node}"),
        }
    }

    /// Returns the world transform of `node` as a pose and a stretch.
    pub(super) fn decomposed_transform(&self, node: usize) -> Decomposed {
        Decomposed::new(self.hierarchy.world_transform(node))
    }

    /// Counts triangles that are about to be read, and refuses the file once the total exceeds the limit.
    pub(super) fn count_triangles(&self, count: u64) -> Result<(), Problem> {
        let total = self.triangle_count.get().saturating_add(count);
        self.triangle_count.set(total);
        limits::TRIANGLES.check(self.path(), total)
    }

    pub(super) fn warn(&self, warning: Problem) {
        self.files.borrow_mut().warn(warning);
    }

    /// Creates an error at `item`. `cause` continues a sentence that begins with the item's name.
    pub(super) fn problem(&self, item: Item, cause: &str) -> Problem {
        self.problem_with_fix(item, cause, EXPORT_AGAIN)
    }

    /// Creates an error at `item`, with a more specific fix than [`Self::problem`] gives.
    pub(super) fn problem_with_fix(&self, item: Item, cause: &str, fix: &str) -> Problem {
        let offset = self.document.root.nearest_offset(&item.key_path());
        let cause = format!("{item} {cause}");
        self.document.problem_at(offset, cause, fix)
    }

    /// Creates the error for a `node` whose shape, solid or source failed validation.
    pub(super) fn invalid_node(&self, node: usize, invalid: &Invalid) -> Problem {
        let cause = format!("is unusable: {}", invalid.cause());
        self.problem_with_fix(Item::Node(node), &cause, invalid.fix())
    }

    /// Returns `item` from its `array`, or an error if its index is out of range.
    pub(super) fn get<'b, T>(&self, array: &'b [T], item: Item) -> Result<&'b T, Problem> {
        array
            .get(item.index())
            .ok_or_else(|| self.problem(item, "is used, but is not in the file"))
    }

    /// Returns the bytes of a buffer view, and loads its buffer if necessary.
    pub(super) fn buffer_view(&self, index: usize) -> Result<BufferViewData<'_>, Problem> {
        let item = Item::BufferView(index);
        let view = self.get(&self.root.buffer_views, item)?;
        let buffer = self.buffer(view.buffer)?;
        let bytes = buffer
            .get(view.byte_offset..)
            .and_then(|rest| rest.get(..view.byte_length))
            .ok_or_else(|| self.problem(item, "runs past the end of its buffer"))?;
        Ok(BufferViewData {
            bytes,
            stride: view.byte_stride.filter(|&stride| stride > 0),
        })
    }

    fn buffer(&self, index: usize) -> Result<&[u8], Problem> {
        let item = Item::Buffer(index);
        let Some(uri) = &self.get(&self.root.buffers, item)?.uri else {
            let chunk = self.binary_chunk.as_deref();
            return chunk.ok_or_else(|| self.problem(item, "has no data"));
        };
        if let Some(bytes) = self.buffers[index].get() {
            return Ok(bytes);
        }
        let bytes = self.load_uri(item, uri, |_| true)?;
        Ok(self.buffers[index].get_or_init(|| bytes))
    }

    /// Returns the image at `index`. If it cannot be used, this records a warning and returns `None`.
    pub(super) fn image(&self, index: usize) -> Option<Arc<Texture>> {
        let load = || match self.load_image(index) {
            Ok(texture) => Some(Arc::new(texture)),
            Err(problem) => {
                self.warn(problem);
                None
            }
        };
        match self.images.get(index) {
            Some(cached) => cached.get_or_init(load).clone(),
            // The index is out of range, so loading only records the warning.
            None => load(),
        }
    }

    fn load_image(&self, index: usize) -> Result<Texture, Problem> {
        let item = Item::Image(index);
        let image = self.get(&self.root.images, item)?;
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.load_uri(item, uri, |bytes| sniff_mime_type(bytes).is_some())?,
            (None, Some(view)) => self.buffer_view(view)?.bytes.to_vec(),
            (None, None) => return Err(self.problem(item, "has no data")),
        };
        let Some(mime_type) = sniff_mime_type(&bytes) else {
            let fix = "export it as one of those";
            return Err(self.problem_with_fix(item, "is neither PNG nor JPEG", fix));
        };
        Ok(Texture { bytes, mime_type })
    }

    /// Decodes a data URI, or reads the file that `uri` names.
    ///
    /// A file that `accept` rejects stays out of the bundle, and yields no bytes.
    fn load_uri(
        &self,
        item: Item,
        uri: &str,
        accept: fn(&[u8]) -> bool,
    ) -> Result<Vec<u8>, Problem> {
        if let Some(payload) = uri::base64_payload(uri) {
            return STANDARD_NO_PAD
                .decode(payload)
                .map_err(|error| self.problem(item, &format!("is not valid base64: {error}")));
        }
        let path = resolve_reference(self.path(), &uri::percent_decode(uri));
        match self.files.borrow_mut().read_if(&path, accept) {
            Ok(bytes) => Ok(bytes.unwrap_or_default()),
            Err(problem) => {
                let cause = format!("names `{uri}`: {}", problem.cause());
                Err(self.problem_with_fix(item, &cause, problem.fix()))
            }
        }
    }
}

/// Identifies a PNG or JPEG image by its signature. Returns `None` for anything else.
fn sniff_mime_type(bytes: &[u8]) -> Option<&'static str> {
    if bytes.starts_with(PNG_SIGNATURE) {
        Some("image/png")
    } else if bytes.starts_with(JPEG_SIGNATURE) {
        Some("image/jpeg")
    } else {
        None
    }
}
