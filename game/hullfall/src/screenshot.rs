//! `--screenshot`: plays for a while, saves one frame, and exits.

use std::path::PathBuf;

use anydown::formats::Problem;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_anydown::Drawing;

use crate::Phase;
use crate::quality::has_no_graphics_card;
use crate::session::Session;
use crate::streaming::Streaming;

/// Frames drawn once play has stopped, in which the last shaders and glyphs become ready.
const SETTLING_FRAMES: u32 = 3;

#[derive(Resource)]
pub(crate) struct Request {
    file: PathBuf,
    after: f64,
}

impl Request {
    pub(crate) fn new(file: PathBuf, after: f64) -> Result<Self, Problem> {
        if file.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("png")) {
            return Err(Problem::new(file, "a screenshot is a PNG file", "end its name in .png"));
        }
        if !(0.0..=1e6).contains(&after) {
            return Err(Problem::new(file, format!("--after is {after}"), "give seconds, zero or more"));
        }
        Ok(Self { file, after })
    }
}

pub(crate) fn arrange(app: &mut App, request: Request) {
    let mut session = app.world_mut().resource_mut::<Session>();
    session.stop_after(request.after);
    app.insert_resource(request).add_systems(
        Update,
        (take.run_if(is_posed), is_posed.pipe(rest).run_if(has_no_graphics_card)).after(Phase::Draw),
    );
}

/// A software renderer takes seconds over a frame, so it draws none until play has stopped.
fn rest(In(is_posed): In<bool>, mut camera: Single<&mut Camera>) {
    camera.is_active = is_posed;
}

/// Play has stopped, and all that there is to see has been spawned.
fn is_posed(session: Res<Session>, streaming: Res<Streaming>, drawing: Query<(), With<Drawing>>) -> bool {
    session.has_stopped() && streaming.is_idle() && drawing.is_empty()
}

fn take(mut frames: Local<u32>, mut commands: Commands) {
    *frames += 1;
    if *frames == SETTLING_FRAMES {
        commands.spawn(Screenshot::primary_window()).observe(save);
    }
}

fn save(captured: On<ScreenshotCaptured>, request: Res<Request>, mut exit: MessageWriter<AppExit>) {
    // It is written beside its place and then renamed, so that the file is whole or absent.
    let draft = request.file.with_extension(format!("{}.png", std::process::id()));
    let write = || -> Result<(), Box<dyn std::error::Error>> {
        captured.image.clone().try_into_dynamic()?.to_rgb8().save(&draft)?;
        Ok(std::fs::rename(&draft, &request.file)?)
    };
    exit.write(write().map_or_else(
        |error| {
            _ = std::fs::remove_file(&draft);
            eprintln!(
                "error: {}",
                Problem::new(
                    &request.file,
                    error.to_string(),
                    "name a file in a folder that can be written to"
                )
            );
            AppExit::from_code(2)
        },
        |()| AppExit::Success,
    ));
}
