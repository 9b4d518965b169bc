//! A glTF file with its buffers and images.
//!
//! The gltf crate's plain data is used, and every index is checked here. Its own validation refuses
//! files that viewers open, and panics on some that they do not.

use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json::Root;

use crate::formats::document::{Document, json_mistake};
use crate::formats::files::{Files, beside};
use crate::formats::text::decode_text;
use crate::formats::{Problem, Syntax, limits};
use crate::invalid::Key;
use crate::scene::Texture;

pub(super) const EXPORT_AGAIN: &str = "export the file again";
/// Without these extensions' decoders, the geometry cannot be read at all.
const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) struct Asset {
    pub(super) document: Document,
    pub(super) root: Root,
    buffers: Vec<Vec<u8>>,
    pub(super) images: Vec<Option<Arc<Texture>>>,
}

impl Asset {
    pub(super) fn open(path: &Path, files: &mut Files) -> Result<Self, Problem> {
        let bytes = files.read(path)?;
        let (text, mut embedded) = unpack(path, &bytes)?;
        let document = Document::parse(path, text, Syntax::Json)?;
        let root: Root = serde_json::from_str(&document.text).map_err(|error| {
            let problem = json_mistake(&document.text, &error);
            problem.reworded("JSON", "glTF 2", EXPORT_AGAIN).in_file(path, &document.text)
        })?;
        let mut asset = Self { document, root, buffers: Vec::new(), images: Vec::new() };
        // An exporter may only say that it used one, and still leave nothing else to read.
        let has_no_fallback = asset
            .root
            .accessors
            .iter()
            .any(|accessor| accessor.buffer_view.is_none() && accessor.sparse.is_none());
        let mut needed = asset
            .root
            .extensions_required
            .iter()
            .chain(asset.root.extensions_used.iter().filter(|_| has_no_fallback));
        if let Some(name) = needed.find(|name| COMPRESSIONS.contains(&name.as_str())) {
            return Err(Problem::new(
                path,
                format!("the geometry is compressed with {name}"),
                "export it without compression",
            ));
        }
        limits::TRIANGLES.check(path, asset.triangles())?;
        for (i, buffer) in asset.root.buffers.iter().enumerate() {
            let bytes = match &buffer.uri {
                Some(uri) => asset.fetch(("buffers", i), uri, files)?,
                None => embedded.take().ok_or_else(|| asset.problem(("buffers", i), "has no data"))?,
            };
            asset.buffers.push(bytes);
        }
        for i in 0..asset.root.images.len() {
            let image = asset.image(i, files).map_err(|problem| files.warn(problem)).ok();
            asset.images.push(image.map(Arc::new));
        }
        Ok(asset)
    }

    /// As its accessors promise, with a mesh counted for each node that uses it.
    fn triangles(&self) -> u64 {
        let of_primitive = |primitive: &gltf::json::mesh::Primitive| {
            let accessors = primitive
                .attributes
                .values()
                .chain(&primitive.indices)
                .filter_map(|accessor| self.root.accessors.get(accessor.value()));
            accessors.map(|accessor| accessor.count.0.div_ceil(3)).max().unwrap_or_default()
        };
        let of_meshes = Vec::from_iter(
            self.root
                .meshes
                .iter()
                .map(|mesh| mesh.primitives.iter().map(of_primitive).fold(0, u64::saturating_add)),
        );
        let used = self.root.nodes.iter().filter_map(|node| of_meshes.get(node.mesh?.value()));
        used.copied().fold(0, u64::saturating_add).max(of_meshes.iter().copied().fold(0, u64::saturating_add))
    }

    /// A fault of item `index` of the top-level `list`.
    pub(super) fn problem(&self, item: (&'static str, usize), cause: &str) -> Problem {
        self.problem_with_fix(item, cause, EXPORT_AGAIN)
    }

    pub(super) fn problem_with_fix(
        &self,
        (list, index): (&'static str, usize),
        cause: &str,
        fix: &str,
    ) -> Problem {
        let offset = self.document.root.follow(&[Key::Name(list), Key::Index(index)]).0.offset;
        self.document.problem(offset, format!("{list}[{index}] {cause}"), fix)
    }

    pub(super) fn item<'a, T>(&self, items: &'a [T], at: (&'static str, usize)) -> Result<&'a T, Problem> {
        items.get(at.1).ok_or_else(|| self.problem(at, "is used, but is not in the file"))
    }

    fn fetch(&self, item: (&'static str, usize), uri: &str, files: &mut Files) -> Result<Vec<u8>, Problem> {
        if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once("base64,")) {
            let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(data.trim_end_matches('='));
            return decoded.map_err(|error| self.problem(item, &format!("is not valid base64: {error}")));
        }
        files.read(&beside(&self.document.path, &unescaped(uri))).map_err(|problem| {
            self.problem_with_fix(item, &format!("names `{uri}`: {}", problem.cause()), problem.fix())
        })
    }

    fn image(&self, index: usize, files: &mut Files) -> Result<Texture, Problem> {
        let (image, item) = (&self.root.images[index], ("images", index));
        let bytes = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.fetch(item, uri, files)?,
            (None, Some(view)) => self.view(view.value())?.0.to_vec(),
            (None, None) => return Err(self.problem(item, "has no data")),
        };
        let mime_type = match bytes[..] {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, ..] => "image/jpeg",
            _ => {
                return Err(self.problem_with_fix(
                    item,
                    "is neither PNG nor JPEG",
                    "export it as one of those",
                ));
            }
        };
        Ok(Texture { bytes, mime_type })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), Problem> {
        let view = self.item(&self.root.buffer_views, ("bufferViews", index))?;
        let buffer = self.item(&self.buffers, ("buffers", view.buffer.value()))?;
        let bytes = buffer.get(view.byte_offset.map_or(0, |offset| offset.0 as usize)..);
        let bytes = bytes.and_then(|rest| rest.get(..view.byte_length.0 as usize));
        let bytes =
            bytes.ok_or_else(|| self.problem(("bufferViews", index), "runs past the end of its buffer"))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    /// Each node's place in the world; none for those outside the scene that the file opens with.
    pub(super) fn transforms(&self) -> Result<Vec<Option<Affine3A>>, Problem> {
        let nodes = &self.root.nodes;
        let children = |node: &gltf::json::Node| {
            node.children.iter().flatten().map(|child| child.value()).collect::<Vec<_>>()
        };
        let tops: Vec<usize> = match self.root.scenes.get(self.root.scene.map_or(0, |scene| scene.value())) {
            Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
            None => {
                let below: std::collections::HashSet<usize> = nodes.iter().flat_map(children).collect();
                (0..nodes.len()).filter(|index| !below.contains(index)).collect()
            }
        };
        let mut waiting: Vec<_> = tops.into_iter().map(|index| (index, Affine3A::IDENTITY)).collect();
        let mut transforms = vec![None; nodes.len()];
        while let Some((index, parent)) = waiting.pop() {
            let node = self.item(nodes, ("nodes", index))?;
            let transform = parent * own_transform(node);
            if transforms[index].replace(transform).is_some() {
                return Err(self.problem(("nodes", index), "is its own ancestor, or has two parents"));
            }
            if !transform.is_finite() {
                return Err(self.problem(("nodes", index), "has a transform that is not finite"));
            }
            waiting.extend(children(node).into_iter().map(|child| (child, transform)));
        }
        Ok(transforms)
    }
}

fn own_transform(node: &gltf::json::Node) -> Affine3A {
    if let Some(matrix) = &node.matrix {
        return Affine3A::from_mat4(Mat4::from_cols_array(matrix));
    }
    let rotation = node.rotation.and_then(|rotation| Vec4::from(rotation.0).try_normalize());
    Affine3A::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}

/// The JSON, and the binary chunk if the file is a GLB that has one.
pub(in crate::formats) fn unpack(path: &Path, bytes: &[u8]) -> Result<(String, Option<Vec<u8>>), Problem> {
    if !bytes.starts_with(b"glTF") {
        return Ok((decode_text(path, bytes)?, None));
    }
    let promised =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |&length| u32::from_le_bytes(length) as usize);
    let Some(whole) = bytes.get(..promised).filter(|whole| whole.len() >= 20) else {
        let cause = format!("the header promises {promised} bytes, and the file has {}", bytes.len());
        return Err(Problem::new(path, cause, "copy or export the file again"));
    };
    let glb = gltf::Glb::from_slice(whole)
        .map_err(|error| Problem::new(path, format!("this is not valid GLB: {error}"), EXPORT_AGAIN))?;
    Ok((decode_text(path, &glb.json)?.trim_end_matches('\0').to_owned(), glb.bin.map(Vec::from)))
}

/// A URI's `%20` and the like, as the bytes that they stand for.
pub(in crate::formats) fn unescaped(uri: &str) -> String {
    let mut pieces = uri.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
