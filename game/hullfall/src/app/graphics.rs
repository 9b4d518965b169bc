//! Applies the graphics preset: multisampling, bloom and shadows.

use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use hullfall_profile::Graphics;
use wgpu_types::DeviceType;

use super::screenshot::ScreenshotRequest;
use crate::session::saves::Saves;
use crate::world::lighting::Sun;

const BLOOM: Bloom = Bloom {
    intensity: 0.09,
    max_mip_dimension: 256,
    ..Bloom::NATURAL
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, apply_preset);
}

pub(super) fn is_software_renderer(adapter: Res<RenderAdapterInfo>) -> bool {
    adapter.device_type == DeviceType::Cpu
}

fn apply_preset(
    saves: Res<Saves>,
    adapter: Res<RenderAdapterInfo>,
    screenshot: Option<Res<ScreenshotRequest>>,
    camera: Single<Entity, With<Camera3d>>,
    mut suns: Query<&mut DirectionalLight, With<Sun>>,
    mut applied: Local<Option<Graphics>>,
    mut commands: Commands,
) {
    // Multisampling and shadows are most of a software renderer's work.
    let automatic = if screenshot.is_none() && is_software_renderer(adapter) {
        Graphics::Low
    } else {
        Graphics::High
    };
    let preset = saves.settings().graphics.unwrap_or(automatic);
    if *applied == Some(preset) {
        return;
    }
    *applied = Some(preset);
    let mut camera = commands.entity(*camera);
    camera.insert(if preset == Graphics::High {
        Msaa::Sample4
    } else {
        Msaa::Off
    });
    if preset == Graphics::Low {
        camera.remove::<Bloom>();
    } else {
        camera.insert(BLOOM);
    }
    for mut sun in &mut suns {
        sun.shadow_maps_enabled = preset > Graphics::Low;
    }
}
