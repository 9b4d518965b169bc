//! `--off-screen`, which draws into a texture, for a machine that has a graphics card and no display.

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::{Render, RenderApp, RenderSystems};

use crate::base::exit;

/// The size of the texture, in pixels.
pub(super) const SIZE: UVec2 = UVec2::new(1920, 1080);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostStartup, draw_into_texture);
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(
            Render,
            wait_for_graphics_card.in_set(RenderSystems::Cleanup),
        );
    }
}

fn draw_into_texture(
    camera: Single<Entity, With<Camera3d>>,
    mut images: ResMut<Assets<Image>>,
    mut commands: Commands,
) {
    let texture = Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
    let target = RenderTarget::from(images.add(texture));
    commands.entity(*camera).insert((target, IsDefaultUiCamera));
}

/// With no window to present to, nothing else keeps frames from queueing up faster than they are drawn.
fn wait_for_graphics_card(device: Res<RenderDevice>) {
    if let Err(error) = device.poll(PollType::wait_indefinitely()) {
        exit::fail(error);
    }
}
