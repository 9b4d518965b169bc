//! `--screenshot`, which plays for a while, saves one frame, and exits.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anydown::formats::{Problem, write_whole};
use bevy::camera::RenderTarget;
use bevy::image::ImageFormat;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_anydown::Drawing;

use super::graphics::is_software_renderer;
use crate::base::{AnyError, FramePhase, exit};
use crate::session::Session;
use crate::world::streaming::Streaming;

/// The number of frames that are drawn after play has stopped, in which the last shaders and glyphs become ready.
const SETTLING_FRAMES: u32 = 3;
/// The longest play before a screenshot, in seconds.
const MAX_DELAY: f64 = 1e6;

#[derive(Resource)]
pub(super) struct ScreenshotRequest {
    file: PathBuf,
    /// The seconds of play before the screenshot.
    delay: f64,
}

/// Returns where the file at `path` is, or would be created, with every symlink followed.
fn real_path(path: &Path) -> Option<PathBuf> {
    if let Ok(existing) = path.canonicalize() {
        return Some(existing);
    }
    // A bare file name has an empty parent, which the dot turns into the current folder.
    let folder = path.parent()?.join(".").canonicalize().ok()?;
    Some(folder.join(path.file_name()?))
}

impl ScreenshotRequest {
    /// Checks the request. The screenshot must not replace any of `files_in_use`.
    pub(super) fn new(
        file: PathBuf,
        delay: f64,
        files_in_use: &[PathBuf],
    ) -> Result<Self, Problem> {
        if file
            .extension()
            .is_none_or(|extension| !extension.eq_ignore_ascii_case("png"))
        {
            return Err(Problem::new(
                file,
                "a screenshot is a PNG file",
                "end its name in .png",
            ));
        }
        if !(0.0..=MAX_DELAY).contains(&delay) {
            let fix = format!("give from 0 to {MAX_DELAY} seconds");
            return Err(Problem::new(file, format!("--after is {delay}"), fix));
        }
        let target = real_path(&file);
        if target.is_some() && files_in_use.iter().any(|other| real_path(other) == target) {
            let cause = "the game uses this file, and the screenshot would replace it";
            return Err(Problem::new(file, cause, "give --screenshot another name"));
        }
        Ok(Self { file, delay })
    }
}

/// Makes the app stop play after the request's delay, save the screenshot, and exit.
pub(super) fn schedule(app: &mut App, request: ScreenshotRequest) {
    app.world_mut()
        .resource_mut::<Session>()
        .clock
        .stop_after(request.delay);
    app.insert_resource(request).add_systems(
        Update,
        (
            capture_when_settled.run_if(is_scene_ready),
            is_scene_ready
                .pipe(render_only_when_ready)
                .run_if(is_software_renderer),
        )
            .after(FramePhase::DrawWorld),
    );
}

/// Returns whether play has stopped, and everything that can be seen has been spawned.
fn is_scene_ready(
    session: Res<Session>,
    streaming: Res<Streaming>,
    unfinished: Query<(), With<Drawing>>,
) -> bool {
    session.clock.has_stopped() && streaming.is_idle() && unfinished.is_empty()
}

/// Keeps the camera off until the scene is ready, because a software renderer takes seconds over each frame.
fn render_only_when_ready(In(is_ready): In<bool>, mut camera: Single<&mut Camera>) {
    camera.is_active = is_ready;
}

fn capture_when_settled(
    target: Single<&RenderTarget, With<Camera3d>>,
    mut ready_frames: Local<u32>,
    mut commands: Commands,
) {
    *ready_frames += 1;
    if *ready_frames == SETTLING_FRAMES {
        commands
            .spawn(Screenshot(target.clone()))
            .observe(save_and_exit);
    }
}

fn write_png(image: &Image, file: &Path) -> Result<(), AnyError> {
    let format = ImageFormat::Png
        .as_image_crate_format()
        .ok_or("this build cannot write PNG")?;
    let pixels = image.clone().try_into_dynamic()?.to_rgb8();
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, format)?;
    Ok(write_whole(file, bytes.get_ref())?)
}

fn save_and_exit(
    captured: On<ScreenshotCaptured>,
    request: Res<ScreenshotRequest>,
    mut exits: MessageWriter<AppExit>,
) {
    if let Err(error) = write_png(&captured.image, &request.file) {
        exit::fail(error);
    }
    exits.write(AppExit::Success);
}
