//! Hullfall's window. It turns keys into commands for `hullfall-sim`, and draws what comes back.

mod air;
mod controls;
mod decals;
mod figure;
mod hud;
mod link;
mod markers;
mod palette;
mod quality;
mod scout;
mod screenshot;
mod session;
mod sky;
mod sparks;
mod streaming;
mod view;

use std::path::PathBuf;
use std::process::ExitCode;

use anydown::formats::{Problem, Script};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy_anydown::{AnydownPlugin, CurrentLevel, LevelWatcher};
use clap::{Parser, Subcommand};
use hullfall_net::{HostOptions, Hosting, Invite, World};

use crate::link::Link;
use crate::session::Session;

type Failure = Box<dyn std::error::Error>;

/// A game in which down can point anywhere.
#[derive(Parser)]
#[command(name = "hullfall", version)]
struct Arguments {
    #[command(subcommand)]
    mode: Option<Mode>,
    /// Save a frame as this PNG file, and exit
    #[arg(long, global = true, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Seconds of play before the screenshot
    #[arg(long, global = true, default_value_t = 0.5, requires = "screenshot", value_name = "SECONDS")]
    after: f64,
    /// Play this `anydown sim` script first, and then hand over to the player
    #[arg(long, global = true, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Begin with the view turned this many degrees left and up
    #[arg(long, global = true, value_name = "LEFT,UP", value_parser = numbers::<2>, allow_hyphen_values = true)]
    look: Option<[f32; 2]>,
    /// Which `spheres` or `islands` to make
    #[arg(long, global = true, default_value_t = 0, value_name = "N")]
    seed: u64,
    /// Begin with the navigation shown, and a bot on its way to this point
    #[arg(long, global = true, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    send_bot: Option<[f32; 3]>,
    /// Print the player's state as one JSON object for each frame
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Mode {
    /// Go straight into a scene, which reloads when its file is saved
    Sandbox {
        /// A scene file, glTF level, mesh or vector field, or cosmos, foundry, skatepark, spheres or islands
        scene: Option<PathBuf>,
    },
    /// Play a scene with friends, and show the invite that lets them in
    Host {
        /// As for the sandbox
        #[arg(default_value = "foundry")]
        scene: PathBuf,
        #[command(flatten)]
        options: HostOptions,
        /// What the others see you as
        #[arg(long, default_value = "Host")]
        name: String,
    },
    /// Join a friend's game
    Join {
        /// From the host
        invite: Invite,
        /// What the others see you as. Use the same one to come back where you were
        #[arg(long, default_value = "Guest")]
        name: String,
    },
}

/// The parts of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Listen,
    Play,
    Follow,
    Draw,
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let numbers: Option<Vec<f32>> = text
        .split(',')
        .map(|word| word.trim().parse().ok().filter(|number: &f32| number.is_finite()))
        .collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("give {N} numbers, with commas between them"))
}

fn main() -> ExitCode {
    match build(Arguments::parse()).map(|mut app| app.run()) {
        Ok(AppExit::Success) => ExitCode::SUCCESS,
        Ok(AppExit::Error(code)) => code.get().into(),
        Err(problem) => {
            eprintln!("error: {problem}");
            ExitCode::from(2)
        }
    }
}

/// Starts or joins a game. Also gives the level and its path, if they are this machine's own.
fn connect(
    mode: Mode,
    seed: u64,
    script: Option<&Script>,
) -> Result<(Link, Option<(PathBuf, CurrentLevel)>), Failure> {
    let load = |path: PathBuf| {
        if let Some(world) = World::generate_unless_file(&path, seed) {
            return Ok((world?, None));
        }
        let level = CurrentLevel::load(&path)?;
        level.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        Ok::<_, Problem>((World::new(level.level().clone(), level.bundle().clone()), Some((path, level))))
    };
    let (link, own) = match mode {
        Mode::Sandbox { scene } => {
            let (world, own) = load(scene.unwrap_or_else(|| "cosmos".into()))?;
            return Ok((Link::solo(world, script), own));
        }
        Mode::Host { scene, options, name } => {
            let (world, own) = load(scene)?;
            let hosting = Hosting::start(world.clone(), &options)?;
            eprintln!("Your friends join with: hullfall join {}", hosting.invite());
            (Link::host(hosting, world, &name)?, own)
        }
        Mode::Join { invite, name } => {
            eprintln!("Joining {}...", invite.address);
            (Link::join(&invite, &name)?, None)
        }
    };
    // Online, a script can press buttons, but the host decides where a player begins.
    script
        .into_iter()
        .for_each(|script| link.with(|client, _| client.follow_script(link::controls_of(script))));
    Ok((link, own))
}

fn build(arguments: Arguments) -> Result<App, Failure> {
    let script = arguments.script.as_deref().map(load_script).transpose()?;
    let shot =
        arguments.screenshot.map(|file| screenshot::Request::new(file, arguments.after)).transpose()?;
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return Err(
            "there is no X display to open a window on\n  fix: run it on a desktop, or under `xvfb-run`"
                .into(),
        );
    }
    let (link, own) =
        connect(arguments.mode.unwrap_or(Mode::Sandbox { scene: None }), arguments.seed, script.as_ref())?;
    let mut session = Session::begin(link)?;
    session.reports = arguments.json;

    let window = Window { title: "Hullfall".into(), resolution: (1280, 720).into(), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin {
            level: bevy::log::Level::WARN,
            filter: "winit=error,wgpu=error".into(),
            ..default()
        })
        .set(RenderPlugin { synchronous_pipeline_compilation: shot.is_some(), ..default() });
    let mut app = App::new();
    app.add_plugins((plugins, AnydownPlugin))
        .configure_sets(Update, (Phase::Listen, Phase::Play, Phase::Follow, Phase::Draw).chain())
        .insert_resource(view::View::new(arguments.look.map(Vec2::from), &session))
        .insert_resource(scout::Scout::new(arguments.send_bot.map(Into::into), &session))
        .insert_resource(session)
        .add_plugins((controls::plugin, session::plugin, view::plugin, sky::plugin, figure::plugin))
        .add_plugins((
            decals::plugin,
            markers::plugin,
            sparks::plugin,
            hud::plugin,
            streaming::plugin,
            air::plugin,
            scout::plugin,
        ));
    if let Some((path, level)) = own {
        app.insert_resource(LevelWatcher::new(path, &level)).insert_resource(level);
    }
    match shot {
        Some(shot) => screenshot::arrange(&mut app, shot),
        None => _ = app.add_systems(PostStartup, quality::lighten.run_if(quality::has_no_graphics_card)),
    }
    Ok(app)
}

fn load_script(path: &std::path::Path) -> Result<Script, Problem> {
    let (script, rate) = (Script::load(path)?, hullfall_sim::tuning::TICK_RATE);
    match script.tick_rate == f64::from(rate.get()) {
        true => Ok(script),
        false => Err(Problem::new(
            path,
            format!("`tick_rate` is {}", script.tick_rate),
            format!("the game runs at {rate}"),
        )),
    }
}
