//! Lighter drawing, for a machine with no graphics card.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;

/// Bevy does not name wgpu's type for this, so it is known by how it prints.
pub(crate) fn has_no_graphics_card(adapter: Res<RenderAdapterInfo>) -> bool {
    format!("{:?}", adapter.device_type) == "Cpu"
}

/// Multisampling and shadows are most of a software renderer's work.
pub(crate) fn lighten(
    mut camera: Single<&mut Msaa, With<Camera3d>>,
    mut lights: Query<&mut DirectionalLight>,
) {
    **camera = Msaa::Off;
    lights.iter_mut().for_each(|mut light| light.shadow_maps_enabled = false);
}
