//! The graphics presets.

use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use hullfall_profile::Graphics;

use crate::saves::Saves;
use crate::screenshot::Request;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, apply);
}

/// Bevy does not name wgpu's type for this, so it is known by how it prints.
pub(crate) fn has_no_graphics_card(adapter: Res<RenderAdapterInfo>) -> bool {
    format!("{:?}", adapter.device_type) == "Cpu"
}

fn apply(
    (saves, adapter, shot): (Res<Saves>, Res<RenderAdapterInfo>, Option<Res<Request>>),
    camera: Single<Entity, With<Camera3d>>,
    mut lights: Query<&mut DirectionalLight, With<crate::air::Sun>>,
    mut applied: Local<Option<Option<Graphics>>>,
    mut commands: Commands,
) {
    let chosen = saves.settings().graphics;
    if applied.replace(chosen) == Some(chosen) {
        return;
    }
    // Multisampling and shadows are most of a software renderer's work.
    let graphics = chosen.unwrap_or(if shot.is_none() && has_no_graphics_card(adapter) {
        Graphics::Low
    } else {
        Graphics::High
    });
    let mut camera = commands.entity(*camera);
    camera.insert(if graphics == Graphics::High {
        Msaa::Sample4
    } else {
        Msaa::Off
    });
    match graphics {
        Graphics::Low => camera.remove::<Bloom>(),
        _ => camera.insert(Bloom {
            intensity: 0.09,
            max_mip_dimension: 256,
            ..Bloom::NATURAL
        }),
    };
    lights
        .iter_mut()
        .for_each(|mut light| light.shadow_maps_enabled = graphics > Graphics::Low);
}
