//! Puts the model below the actor, and reports a file that cannot be used.

use std::f32::consts::PI;
use std::path::Path;

use bevy::asset::{AssetPath, LoadState};
use bevy::gltf::GltfLoaderSettings;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use bevy_anydown::Actor;
use bevy_anydown::animation::{BoundRig, RigError};

use crate::arguments::Arguments;
use crate::{fail, robot};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(PostStartup, start_loading).add_systems(
        Update,
        (
            spawn_when_loaded.run_if(resource_exists::<ModelFile>),
            report_rig_error,
            start_when_bound,
        ),
    );
}

/// Makes the model's folder the root of the assets.
pub(crate) fn asset_plugin(arguments: &Arguments) -> AssetPlugin {
    let mut plugin = AssetPlugin::default();
    if let Some(folder) = arguments.model.as_deref().and_then(Path::parent) {
        plugin.file_path = folder.to_string_lossy().into_owned();
    }
    plugin
}

#[derive(Resource)]
pub(crate) struct ModelFile(pub(crate) Handle<Gltf>);

fn start_loading(
    arguments: Res<Arguments>,
    server: Res<AssetServer>,
    mut time: ResMut<Time<Virtual>>,
    mut commands: Commands,
) {
    time.pause();
    match arguments.model.as_deref().and_then(Path::file_name) {
        Some(name) => {
            let path = AssetPath::from_path_buf(name.into());
            let loader = server.load_builder().with_settings(only_the_model);
            commands.insert_resource(ModelFile(loader.load(path)));
        }
        None => commands.run_system_cached(robot::spawn),
    }
}

fn only_the_model(settings: &mut GltfLoaderSettings) {
    settings.load_cameras = false;
    settings.load_lights = false;
}

fn start_when_bound(_: Single<(), Added<BoundRig>>, mut time: ResMut<Time<Virtual>>) {
    time.unpause();
}

fn spawn_when_loaded(
    file: Res<ModelFile>,
    server: Res<AssetServer>,
    files: Res<Assets<Gltf>>,
    actor: Single<Entity, (With<Actor>, Without<Children>)>,
    mut commands: Commands,
) {
    if let LoadState::Failed(error) = server.load_state(&file.0) {
        return refuse(&mut commands, error.to_string());
    }
    let Some(gltf) = files.get(&file.0) else {
        return;
    };
    let Some(scene) = gltf.default_scene.as_ref().or(gltf.scenes.first()) else {
        return refuse(&mut commands, "the file has no scene".to_owned());
    };
    // A glTF model faces +Z, and a character faces -Z.
    let turned = Transform::from_rotation(Quat::from_rotation_y(PI));
    commands
        .spawn((WorldAssetRoot(scene.clone()), turned, ChildOf(*actor)))
        .observe(require_skin)
        .observe(hide_spare_equipment);
}

fn require_skin(
    ready: On<WorldInstanceReady>,
    children: Query<&Children>,
    skins: Query<(), With<SkinnedMesh>>,
    mut commands: Commands,
) {
    let mut nodes = children.iter_descendants(ready.entity);
    if !nodes.any(|node| skins.contains(node)) {
        let cause = "the scene has no skinned mesh; export the model with its armature";
        refuse(&mut commands, cause.to_owned());
    }
}

/// Hides what hangs from a joint that is named as a socket. Some files put a whole armoury there.
fn hide_spare_equipment(
    ready: On<WorldInstanceReady>,
    children: Query<&Children>,
    mut nodes: Query<(&Name, &mut Visibility)>,
) {
    for node in children.iter_descendants(ready.entity) {
        if let Ok((name, mut visibility)) = nodes.get_mut(node) {
            let name = name.to_lowercase();
            if name.contains("slot") || name.contains("socket") {
                *visibility = Visibility::Hidden;
            }
        }
    }
}

fn report_rig_error(error: Single<&RigError>, mut commands: Commands) {
    refuse(&mut commands, error.0.to_string());
}

/// Ends the program with a message that names the model's file.
fn refuse(commands: &mut Commands, cause: String) {
    commands.queue(move |world: &mut World| {
        let model = world.resource::<Arguments>().model.clone();
        let message = format!("{}: {cause}", model.unwrap_or_default().display());
        world.write_message(fail(&message));
    });
}
