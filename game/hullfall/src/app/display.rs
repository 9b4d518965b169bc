//! Applies the settings for fullscreen and resolution.
//!
//! Fullscreen never changes the screen's video mode, which a crash would leave changed. At a lower resolution,
//! the world is drawn into a texture and stretched, and the interface is drawn over it at the screen's own.

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::ui::widget::NodeImageMode;
use bevy::window::{Monitor, MonitorSelection, OnMonitor, WindowMode};

use super::WINDOW_SIZE;
use super::screenshot::ScreenshotRequest;
use crate::base::FramePhase;
use crate::menu::MonitorSize;
use crate::session::saves::Saves;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            note_monitor_size,
            apply_to_window,
            // A screenshot is taken from the world's camera, so that must draw the interface too.
            apply_to_camera.run_if(not(resource_exists::<ScreenshotRequest>)),
        )
            .chain()
            .before(FramePhase::Prepare),
    );
}

fn note_monitor_size(
    on_monitor: Single<Option<&OnMonitor>, With<Window>>,
    monitors: Query<&Monitor>,
    mut size: ResMut<MonitorSize>,
) {
    let current = on_monitor.and_then(|on_monitor| monitors.get(on_monitor.0).ok());
    size.0 = current
        .or(monitors.iter().next())
        .map(Monitor::physical_size);
}

#[derive(Clone, Copy, Default, PartialEq)]
struct WindowSettings {
    is_fullscreen: bool,
    resolution: Option<UVec2>,
}

/// Changes the window only when a setting changes, so that the player can still resize it.
fn apply_to_window(
    saves: Res<Saves>,
    monitor_size: Res<MonitorSize>,
    mut window: Single<&mut Window>,
    mut applied: Local<WindowSettings>,
) {
    let wanted = WindowSettings {
        is_fullscreen: saves.settings().fullscreen,
        resolution: saves.settings().resolution.map(UVec2::from),
    };
    if *applied == wanted {
        return;
    }
    let mode = if wanted.is_fullscreen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    if window.mode != mode {
        // The size is set in the next frame, once the window has left fullscreen.
        window.mode = mode;
        return;
    }
    *applied = wanted;
    if !wanted.is_fullscreen {
        let usual = (WINDOW_SIZE.as_vec2() * window.scale_factor()).as_uvec2();
        let size = wanted.resolution.unwrap_or(usual);
        let size = size.min(monitor_size.0.unwrap_or(size));
        window.resolution.set_physical_resolution(size.x, size.y);
    }
}

/// Returns the size at which to draw the world on a `screen` of this size, if that is smaller than the screen.
/// It has the screen's shape, and the height of `resolution`.
fn reduced_size(screen: UVec2, resolution: UVec2) -> Option<UVec2> {
    let width = (screen.x * resolution.y).checked_div(screen.y)?;
    (resolution.y < screen.y).then_some(UVec2::new(width.max(1), resolution.y))
}

/// The camera and the node that stretch the world's texture over the window.
#[derive(Component)]
struct Upscaler;

fn apply_to_camera(
    saves: Res<Saves>,
    window: Single<&Window>,
    mut camera: Single<(&mut RenderTarget, &mut Projection), With<Camera3d>>,
    upscaler: Query<Entity, With<Upscaler>>,
    mut images: ResMut<Assets<Image>>,
    mut applied: Local<Option<UVec2>>,
    mut commands: Commands,
) {
    let settings = saves.settings();
    let resolution = settings.resolution.filter(|_| settings.fullscreen);
    let size = resolution.and_then(|size| reduced_size(window.physical_size(), size.into()));
    if *applied == size {
        return;
    }
    *applied = size;
    for entity in &upscaler {
        commands.entity(entity).despawn();
    }
    let (target, projection) = &mut *camera;
    // Bevy reads the size of a camera's target again only when its projection changes.
    projection.set_changed();
    let Some(size) = size else {
        **target = RenderTarget::default();
        return;
    };
    let texture = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    let texture = images.add(texture);
    **target = texture.clone().into();
    let after_world = Camera {
        order: 1,
        ..default()
    };
    commands.spawn((
        Upscaler,
        Camera2d,
        after_world,
        Msaa::Off,
        IsDefaultUiCamera,
    ));
    let whole_window = Node {
        width: percent(100.0),
        height: percent(100.0),
        ..default()
    };
    let image = ImageNode::new(texture).with_mode(NodeImageMode::Stretch);
    commands.spawn((Upscaler, whole_window, image, GlobalZIndex(-1)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_world_keeps_the_shape_of_the_screen_and_is_never_drawn_larger() {
        let reduced = |screen: [u32; 2]| reduced_size(screen.into(), UVec2::new(1920, 1080));
        assert_eq!(reduced([3840, 2160]), Some(UVec2::new(1920, 1080)));
        assert_eq!(reduced([3440, 1440]), Some(UVec2::new(2580, 1080)));
        assert_eq!(reduced([1920, 1080]), None);
        assert_eq!(reduced([1280, 720]), None);
        assert_eq!(reduced([0, 0]), None);
    }
}
