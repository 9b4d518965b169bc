//! The sandbox's inspector: it shows a scene's gravity, says why it is what it is, and changes it.
//!
//! A change goes into a draft of the scene's file, and the game is told to play that, as after a save.

mod draft;
mod knobs;
mod overlay;
mod panel;
mod reasons;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use anydown::bake::{self, Error};
use anydown::field::Batch;
use anydown::formats::{FieldFile, Loaded, Problem};
use anydown::{Invalid, Level, Scene, glam};
use bevy::prelude::*;
use bevy_anydown::CurrentLevel;

use self::draft::{Draft, Edit};
use crate::controls::Controls;
use crate::menu::Menu;
use crate::session::Session;
use crate::{Failure, Phase};

/// Cells along the longest side of a bake.
const BAKED_CELLS: f32 = 64.0;

pub(crate) fn plugin(app: &mut App) {
    let is_open =
        |controls: Res<Controls>, menu: Res<Menu>| controls.inspects && menu.page().is_none();
    app.add_systems(Update, keep_up.in_set(Phase::Follow))
        .add_systems(Update, overlay::draw.run_if(is_open).in_set(Phase::Draw))
        .add_systems(
            Update,
            (reasons::draw, panel::draw)
                .chain()
                .run_if(is_open)
                .in_set(Phase::Write)
                .before(crate::menu::draw),
        );
}

/// A level to play, and if its ground has changed, to draw.
type Built = Result<(hullfall_net::World, Option<CurrentLevel>), Invalid>;

#[derive(Resource, Default)]
pub(crate) struct Inspector {
    /// Where the scene is saved; none if it is another machine's, or was generated.
    file: Option<PathBuf>,
    draft: Option<Draft>,
    /// The scene as it has been changed, which the game may not be playing yet.
    scene: Option<Scene>,
    /// What waits to be built, and the sources whose ground has changed since the last build.
    waiting: Option<Loaded>,
    reshaped: Vec<String>,
    building: Option<JoinHandle<Built>>,
    /// The last level that was built.
    level: Option<Arc<Level>>,
    baking: Option<JoinHandle<Result<String, String>>>,
    /// What came of the last thing that was done.
    said: Option<Result<String, String>>,
    /// The name of the source that is shown. With none, it is whichever pulls most.
    chosen: Option<String>,
    /// The point that is explained, if it is not the player.
    pin: Option<glam::Vec3>,
    panel: panel::Panel,
    shown: overlay::Shown,
}

/// `path` with this extension, and with a number if such a file is there already.
fn unused(path: &Path, extension: &str) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let numbered =
        (2..10_000).map(|number| path.with_file_name(format!("{stem}-{number}.{extension}")));
    [path.with_extension(extension)]
        .into_iter()
        .chain(numbered)
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// Keeps what it can of `old`: a cut or a blend is slow to make again.
fn build(
    old: &Level,
    Loaded {
        mut scene, bundle, ..
    }: Loaded,
    reshaped: &[String],
) -> Built {
    if reshaped.is_empty() {
        let mut level = old.clone();
        (level.field, level.scene.sources) = (scene.field()?, scene.sources);
        return Ok((hullfall_net::World::new(level.into(), bundle), None));
    }
    for (new, old) in scene
        .solids
        .iter_mut()
        .zip(&old.scene.solids)
        .filter(|_| !reshaped.contains(&String::new()))
    {
        if new.name == old.name
            && !reshaped.contains(&new.name)
            && new.shape.bounds() == old.shape.bounds()
        {
            new.shape = old.shape.clone();
        }
    }
    let drawn = CurrentLevel::new(scene)?;
    Ok((
        hullfall_net::World::new(drawn.level().clone(), bundle),
        Some(drawn),
    ))
}

fn bake(level: &Level, time: f64, path: &Path) -> Result<String, Failure> {
    let (bounds, batch) = (level.scene.extent(time), Batch::at(time));
    let counts = (bounds.size() / bounds.size().max_element() * BAKED_CELLS)
        .ceil()
        .as_uvec3()
        .into();
    let grid = bake::grid(&level.field, &batch, bounds, counts, drop)?;
    FieldFile::new(path)?.write(&grid)?;
    let error = Error::measure(&level.field, &batch, bounds, |point| grid.vector(point)).degrees;
    Ok(format!(
        "Wrote {}, from {:.1} to {:.1}. Half of it is within {:.2} degrees, and 95% within {:.1}.",
        path.display(),
        bounds.min,
        bounds.max,
        error.median,
        error.p95
    ))
}

impl Inspector {
    /// For a level that this machine loaded from `path`, if it did. A built-in scene is saved as a new file.
    pub(crate) fn new(own: Option<&(PathBuf, CurrentLevel)>) -> Self {
        let file = own.map(|(path, _)| {
            if path.is_file() {
                path.clone()
            } else {
                unused(path, "toml")
            }
        });
        Self {
            file,
            draft: own.and_then(|(_, level)| Draft::new(level.bundle().clone())),
            ..default()
        }
    }

    /// What came of the last thing that was done, well or badly.
    pub(crate) fn said(&self) -> Option<&str> {
        self.said
            .as_ref()
            .map(|(Ok(text) | Err(text))| text.as_str())
    }

    fn take(&mut self, opened: Result<Loaded, Problem>) {
        match opened {
            Ok(loaded) => {
                (self.scene, self.waiting, self.said) =
                    (Some(loaded.scene.clone()), Some(loaded), None)
            }
            Err(problem) => {
                self.said = Some(Err(format!("{}; {}", problem.cause(), problem.fix())))
            }
        }
    }

    fn edit(&mut self, edit: Edit, moves_ground: bool) {
        self.reshaped
            .extend(moves_ground.then(|| edit.source.clone()));
        self.draft
            .as_mut()
            .map(|draft| draft.edit(edit))
            .into_iter()
            .for_each(|opened| self.take(opened));
    }

    /// Plays the draft, keeping nothing of the last level.
    fn renew(&mut self) {
        self.reshaped.push(String::new());
        self.draft
            .as_ref()
            .map(Draft::open)
            .into_iter()
            .for_each(|opened| self.take(opened));
    }

    fn undo(&mut self) {
        self.draft.iter_mut().for_each(Draft::undo);
        self.renew();
    }

    fn save(&mut self) {
        let Some((draft, file)) = self.draft.as_mut().zip(self.file.as_ref()) else {
            return;
        };
        self.said = Some(
            draft
                .save(file)
                .map(|()| format!("Saved {}.", file.display()))
                .map_err(|problem| format!("{}; {}", problem.cause(), problem.fix())),
        );
    }

    fn bake(&mut self, session: &Session, extension: &str) {
        let (level, time, path) = (
            session.level().clone(),
            session.time(),
            unused(
                self.file.as_deref().unwrap_or(Path::new("field")),
                extension,
            ),
        );
        self.baking = Some(std::thread::spawn(move || {
            bake(&level, time, &path).map_err(|failure| failure.to_string())
        }));
        self.said = Some(Ok("Baking...".into()));
    }

    fn point(&self, session: &Session) -> glam::Vec3 {
        self.pin
            .unwrap_or_else(|| hullfall_sim::heist::middle(&session.character()))
    }

    fn scene<'a>(&'a self, session: &'a Session) -> &'a Scene {
        self.scene.as_ref().unwrap_or(&session.level().scene)
    }

    /// The index of the source that is shown.
    fn source(&self, session: &Session) -> usize {
        let field = &session.level().field;
        let leader = || {
            Some(
                &field
                    .source(
                        field
                            .sample(anydown::Query::new(self.point(session), session.time()))
                            .source?,
                    )?
                    .name,
            )
        };
        let name = self.chosen.as_ref().or_else(leader);
        self.scene(session)
            .sources
            .iter()
            .position(|source| Some(&source.name) == name)
            .unwrap_or_default()
    }
}

fn keep_up(
    mut inspector: ResMut<Inspector>,
    session: Res<Session>,
    current: Option<Res<CurrentLevel>>,
    mut commands: Commands,
) {
    let inspector = &mut *inspector;
    if let Some((saved, draft)) = current
        .filter(|level| level.is_changed() && level.is_from_files())
        .zip(inspector.draft.as_mut())
    {
        draft.rebase(saved.bundle().clone());
        (
            inspector.scene,
            inspector.level,
            inspector.waiting,
            inspector.building,
        ) = (None, Some(saved.level().clone()), None, None);
        if draft.is_changed() {
            inspector.renew();
        }
    }
    if let Some(baking) = inspector.baking.take_if(|thread| thread.is_finished()) {
        inspector.said = baking.join().ok();
    }
    match inspector
        .building
        .take_if(|thread| thread.is_finished())
        .and_then(|thread| thread.join().ok())
    {
        Some(Ok((world, drawn))) => {
            let level = world.level().clone();
            match session.link.reload(world) {
                Ok(()) => {
                    inspector.level = Some(level);
                    drawn
                        .into_iter()
                        .for_each(|drawn| commands.insert_resource(drawn));
                }
                Err(problem) => inspector.take(Err(problem)),
            }
        }
        Some(Err(invalid)) => inspector.said = Some(Err(invalid.to_string())),
        None => {}
    }
    if let Some(loaded) = inspector.waiting.take_if(|_| inspector.building.is_none()) {
        let (old, reshaped) = (
            inspector.level.as_ref().unwrap_or(session.level()).clone(),
            std::mem::take(&mut inspector.reshaped),
        );
        inspector.building = Some(std::thread::spawn(move || build(&old, loaded, &reshaped)));
    }
}
