//! Adding the host's own triangles to a scene, and removing them.

use std::ffi::c_char;

use anydown::collision::SurfaceId;
use anydown::shape::Mesh;
use anydown::{Shape, Solid};

use crate::ffi::{array, non_null, optional_str, to_c_string};
use crate::scene::AnydownScene;
use crate::space::AnydownVec3;
use crate::status::{AnydownStatus, Error, ffi_call};

/// Adds a still solid that is made of the host's triangles, in the host's world. Each three `indices` are one triangle, wound either
/// way. Both arrays are copied. `tag` names the kind of ground, and may be null. `solid` gets the solid's handle, and may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anydown_solid_add_triangles(
    scene: Option<&mut AnydownScene>,
    vertices: *const AnydownVec3,
    vertex_count: usize,
    indices: *const u32,
    index_count: usize,
    tag: *const c_char,
    solid: *mut u64,
) -> AnydownStatus {
    ffi_call(|| {
        let scene = non_null("scene", scene)?;
        // SAFETY: the header requires an array to be null, or to hold its count of values.
        let vertices = unsafe { array("vertices", vertices, vertex_count) }?;
        // SAFETY: the header requires an array to be null, or to hold its count of values.
        let indices = unsafe { array("indices", indices, index_count) }?;
        // SAFETY: the header requires text to be null or a C string.
        let tag = unsafe { optional_str("tag", tag) }?.unwrap_or_default();
        let (triangles, []) = indices.as_chunks() else {
            return Err(Error::argument(format!(
                "`index_count` is {index_count}; give three indices for each triangle"
            )));
        };
        let vertices = vertices
            .iter()
            .map(|&vertex| scene.space.vector_from_host(vertex));
        let mesh = Mesh::new(vertices, triangles.iter().copied())?;
        let id = scene
            .level
            .add_solid(Solid::new(Shape::Mesh(mesh.into())).tag(tag))?;
        scene
            .solid_tags
            .resize(scene.level.scene.solids.len(), Default::default());
        if let Some(index) = scene.level.world.index(id) {
            scene.solid_tags[index] = to_c_string(tag);
        }
        if !solid.is_null() {
            // SAFETY: the header requires an output to be null or writable.
            unsafe { solid.write(id.0) };
        }
        Ok(())
    })
}

/// Removes a solid by its handle, which then names nothing. The text of its tag ends with it.
#[unsafe(no_mangle)]
pub extern "C" fn anydown_solid_remove(
    scene: Option<&mut AnydownScene>,
    solid: u64,
) -> AnydownStatus {
    ffi_call(|| {
        let level = &mut non_null("scene", scene)?.level;
        match level.remove_solid(SurfaceId(solid)) {
            Ok(_) => Ok(()),
            Err(_) => Err(Error::not_found(format!("there is no solid {solid}"))),
        }
    })
}
