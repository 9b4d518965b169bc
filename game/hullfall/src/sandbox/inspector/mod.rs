//! The sandbox's inspector, which shows a scene's gravity, explains it, and edits it.
//!
//! An edit reaches the game in three steps:
//!
//! 1. `draft` applies it to the text of the scene's file, and loads the result.
//! 2. `rebuild` makes a level from that, on another thread.
//! 3. The game reloads that level, exactly as it would after a save.

mod bake;
mod draft;
mod explanation;
mod overlay;
mod panel;
mod properties;
mod rebuild;
mod widgets;

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use anydown::formats::{Loaded, Problem};
use anydown::{Scene, glam};
use bevy::prelude::*;
use bevy_anydown::CurrentLevel;
use hullfall_sim::heist::body_center;

use self::draft::{Draft, Edit};
use self::rebuild::Rebuilder;
use crate::base::FramePhase;
use crate::input::InputState;
use crate::menu::Menu;
use crate::session::Session;
use crate::session::start::LocalLevel;

/// The number at which the search for an unused file name gives up.
const MAX_FILE_NUMBER: u32 = 10_000;

pub(super) fn plugin(app: &mut App) {
    let is_open =
        |input: Res<InputState>, menu: Res<Menu>| input.is_inspector_open && !menu.is_open();
    app.add_systems(Update, update.in_set(FramePhase::Follow))
        .add_systems(
            Update,
            overlay::draw.run_if(is_open).in_set(FramePhase::DrawWorld),
        )
        .add_systems(
            Update,
            (explanation::draw, panel::draw)
                .chain()
                .run_if(is_open)
                .in_set(FramePhase::DrawTools),
        );
}

/// A message for the designer, which reports either a success or a failure.
type Status = Result<String, String>;

#[derive(Resource, Default)]
pub(crate) struct Inspector {
    /// The file that Save writes. There is none for a generated scene, or another machine's.
    file: Option<PathBuf>,
    /// The unsaved edits. Only a local TOML scene has a draft.
    draft: Option<Draft>,
    /// The scene with every edit made, which the game may not be playing yet.
    edited_scene: Option<Scene>,
    rebuilder: Rebuilder,
    bake_thread: Option<JoinHandle<Status>>,
    /// The outcome of the last action.
    status: Option<Status>,
    /// The name of the selected source. With none, the source that pulls hardest is shown.
    selected_source: Option<String>,
    /// The point to explain in place of the player's position.
    pin: Option<glam::Vec3>,
    panel: panel::Panel,
    overlay: overlay::Overlay,
}

/// Returns `path` with this extension, numbered if such a file already exists.
fn unused_path(path: &Path, extension: &str) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let numbered = (2..MAX_FILE_NUMBER)
        .map(|number| path.with_file_name(format!("{stem}-{number}.{extension}")));
    std::iter::once(path.with_extension(extension))
        .chain(numbered)
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_default()
}

fn describe(problem: &Problem) -> String {
    format!("{}; {}", problem.cause(), problem.fix())
}

impl Inspector {
    /// Creates the inspector for a game. It can edit only a `local` level, and saves a built-in one as a new file.
    pub(crate) fn new(local: Option<&LocalLevel>) -> Self {
        let Some(LocalLevel { path, level }) = local else {
            return Self::default();
        };
        let file = if path.is_file() {
            path.clone()
        } else {
            unused_path(path, "toml")
        };
        Self {
            file: Some(file),
            draft: Draft::new(level.bundle().clone()),
            ..default()
        }
    }

    /// Returns the outcome of the last action, whether it succeeded or failed.
    pub(crate) fn status_text(&self) -> Option<&str> {
        let (Ok(text) | Err(text)) = self.status.as_ref()?;
        Some(text)
    }

    /// Queues the draft's scene to be built and played, or reports why it did not load.
    fn submit(&mut self, result: Result<Loaded, Problem>) {
        match result {
            Ok(loaded) => {
                self.edited_scene = Some(loaded.scene.clone());
                self.rebuilder.queue(loaded);
                self.status = None;
            }
            Err(problem) => self.status = Some(Err(describe(&problem))),
        }
    }

    fn edit(&mut self, edit: Edit, changes_geometry: bool) {
        if changes_geometry {
            self.rebuilder.mark_dirty(&edit.source);
        }
        if let Some(draft) = &mut self.draft {
            let result = draft.edit(edit);
            self.submit(result);
        }
    }

    /// Plays the draft without reusing anything from the last level.
    fn rebuild_all(&mut self) {
        self.rebuilder.mark_all_dirty();
        if let Some(draft) = &self.draft {
            self.submit(draft.load());
        }
    }

    fn undo_all(&mut self) {
        if let Some(draft) = &mut self.draft {
            draft.undo_all();
        }
        self.rebuild_all();
    }

    fn save(&mut self) {
        let (Some(draft), Some(file)) = (&mut self.draft, &self.file) else {
            return;
        };
        self.status = Some(match draft.save(file) {
            Ok(()) => Ok(format!("Saved {}.", file.display())),
            Err(problem) => Err(describe(&problem)),
        });
    }

    /// Starts baking the field to a new file with this extension, next to the scene's.
    fn start_bake(&mut self, session: &Session, extension: &str) {
        let level = session.level().clone();
        let time = session.time();
        let scene_file = self.file.as_deref().unwrap_or(Path::new("field"));
        let path = unused_path(scene_file, extension);
        self.bake_thread = Some(std::thread::spawn(move || {
            bake::write_field(&level, time, &path).map_err(|error| error.to_string())
        }));
        self.status = Some(Ok("Baking...".into()));
    }

    /// Returns the point whose gravity is explained: the pin, or else the player.
    fn probe_position(&self, session: &Session) -> glam::Vec3 {
        self.pin
            .unwrap_or_else(|| body_center(&session.local_character()))
    }

    fn scene<'a>(&'a self, session: &'a Session) -> &'a Scene {
        self.edited_scene.as_ref().unwrap_or(&session.level().scene)
    }

    /// Returns the index in the scene of the source that is shown.
    fn source_index(&self, session: &Session) -> usize {
        let field = &session.level().field;
        let strongest = || {
            let query = anydown::Query::new(self.probe_position(session), session.time());
            Some(&field.source(field.sample(query).source?)?.name)
        };
        let name = self.selected_source.as_ref().or_else(strongest);
        let sources = &self.scene(session).sources;
        sources
            .iter()
            .position(|source| Some(&source.name) == name)
            .unwrap_or_default()
    }

    /// Lays the unsaved edits over a version of the scene's file that has just been loaded.
    fn rebase(&mut self, reloaded: &CurrentLevel) {
        let Some(draft) = &mut self.draft else {
            return;
        };
        draft.rebase(reloaded.bundle().clone());
        self.edited_scene = None;
        self.rebuilder.restart_from(reloaded.level().clone());
        if draft.is_changed() {
            self.rebuild_all();
        }
    }
}

/// Follows changes to the scene's file, collects the results of other threads, and starts the next build.
fn update(
    mut inspector: ResMut<Inspector>,
    session: Res<Session>,
    current_level: Option<Res<CurrentLevel>>,
    mut commands: Commands,
) {
    if let Some(level) = current_level
        && level.is_changed()
        && level.is_from_files()
    {
        inspector.rebase(&level);
    }
    if let Some(thread) = inspector.bake_thread.take_if(|thread| thread.is_finished()) {
        inspector.status = thread.join().ok();
    }
    match inspector.rebuilder.take_finished() {
        Some(Ok(built)) => {
            let level = built.world.level().clone();
            match session.link.reload(built.world) {
                Ok(()) => {
                    inspector.rebuilder.set_last_level(level);
                    if let Some(level_to_draw) = built.level_to_draw {
                        commands.insert_resource(level_to_draw);
                    }
                }
                Err(problem) => inspector.status = Some(Err(describe(&problem))),
            }
        }
        Some(Err(problem)) => inspector.status = Some(Err(describe(&problem))),
        None => {}
    }
    inspector.rebuilder.start_next(session.original_level());
}
