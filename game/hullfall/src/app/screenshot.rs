//! `--screenshot`: plays for a while, saves one frame, and exits.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anydown::formats::{Problem, write_whole};
use bevy::image::ImageFormat;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_anydown::Drawing;

use crate::quality::has_no_graphics_card;
use crate::session::Session;
use crate::streaming::Streaming;
use crate::{Failure, Phase, exit};

/// Frames drawn once play has stopped, in which the last shaders and glyphs become ready.
const SETTLING_FRAMES: u32 = 3;

#[derive(Resource)]
pub(crate) struct Request {
    file: PathBuf,
    after: f64,
}

/// Where the file at `path` is, or would be created, with every symlink followed.
fn real_path(path: &Path) -> Option<PathBuf> {
    let in_real_folder = || {
        Some(
            path.parent()?
                .join(".")
                .canonicalize()
                .ok()?
                .join(path.file_name()?),
        )
    };
    path.canonicalize().ok().or_else(in_real_folder)
}

impl Request {
    /// `in_use` is every file that the screenshot must not replace.
    pub(crate) fn new(file: PathBuf, after: f64, in_use: &[PathBuf]) -> Result<Self, Problem> {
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
        if !(0.0..=1e6).contains(&after) {
            return Err(Problem::new(
                file,
                format!("--after is {after}"),
                "give from 0 to 1000000 seconds",
            ));
        }
        let target = real_path(&file);
        if target.is_some() && in_use.iter().any(|other| real_path(other) == target) {
            let cause = "the game uses this file, and the screenshot would replace it";
            return Err(Problem::new(file, cause, "give --screenshot another name"));
        }
        Ok(Self { file, after })
    }
}

pub(crate) fn arrange(app: &mut App, request: Request) {
    let mut session = app.world_mut().resource_mut::<Session>();
    session.stop_after(request.after);
    app.insert_resource(request).add_systems(
        Update,
        (
            take.run_if(is_posed),
            is_posed.pipe(rest).run_if(has_no_graphics_card),
        )
            .after(Phase::Draw),
    );
}

/// A software renderer takes seconds over a frame, so it draws none until play has stopped.
fn rest(In(is_posed): In<bool>, mut camera: Single<&mut Camera>) {
    camera.is_active = is_posed;
}

/// Play has stopped, and all that there is to see has been spawned.
fn is_posed(
    session: Res<Session>,
    streaming: Res<Streaming>,
    drawing: Query<(), With<Drawing>>,
) -> bool {
    session.has_stopped() && streaming.is_idle() && drawing.is_empty()
}

fn take(mut frames: Local<u32>, mut commands: Commands) {
    *frames += 1;
    if *frames == SETTLING_FRAMES {
        commands.spawn(Screenshot::primary_window()).observe(save);
    }
}

fn write_png(image: &Image, file: &Path) -> Result<(), Failure> {
    let png = ImageFormat::Png
        .as_image_crate_format()
        .ok_or("this build cannot write PNG")?;
    let mut bytes = Cursor::new(Vec::new());
    image
        .clone()
        .try_into_dynamic()?
        .to_rgb8()
        .write_to(&mut bytes, png)?;
    Ok(write_whole(file, bytes.get_ref())?)
}

fn save(
    captured: On<ScreenshotCaptured>,
    request: Res<Request>,
    mut exits: MessageWriter<AppExit>,
) {
    if let Err(failure) = write_png(&captured.image, &request.file) {
        exit::fail(failure);
    }
    exits.write(AppExit::Success);
}
