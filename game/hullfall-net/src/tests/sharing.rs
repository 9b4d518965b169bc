//! Which of a host's files go to guests and into a recording.

use std::path::Path;

use super::link;
use crate::recording::Recorder;
use crate::simulated::SimulatedNetwork;
use crate::{DisconnectReason, Host, World};

/// Returns a scene in `folder/level` that names its floor, in `folder/meshes`, by an absolute path.
fn scene_with_a_file_outside(folder: &Path) -> World {
    let scene = folder.join("level/scene.toml");
    let mesh = folder.join("meshes/floor.obj");
    for file in [&scene, &mesh] {
        std::fs::create_dir(file.parent().unwrap()).unwrap();
    }
    let floor = "# not-for-guests\nv -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3";
    std::fs::write(&mesh, floor).unwrap();
    let text = format!(
        "[[source]]\nname = 'a'\nshape = {{ type = 'mesh', file = '{}' }}",
        mesh.display()
    );
    std::fs::write(&scene, text).unwrap();
    World::load(&scene, 0).unwrap().0
}

#[test]
fn a_file_outside_the_folder_is_refused_by_name_until_the_root_takes_it_in() {
    let folder = tempfile::tempdir().unwrap();
    let world = scene_with_a_file_outside(folder.path());
    for root in [None, Some(folder.path().join("level"))] {
        let refusal = world.clone().shared(root.as_deref()).unwrap_err();
        assert!(refusal.cause().contains("../meshes/floor.obj"), "{refusal}");
        assert!(refusal.fix().contains("--root"), "{refusal}");
    }
    let host = Host::new(world.shared(Some(folder.path())).unwrap());
    let mut game = SimulatedNetwork::new(host, link(20), 1);
    drop(folder);
    game.add_guest("Moth", None);
    game.wait_until(|game| {
        game.predicted_character(0)
            .is_some_and(|character| character.ground.is_some())
    });
}

#[test]
fn a_host_that_is_handed_such_a_world_unchecked_still_neither_sends_nor_records_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.rec");
    let recorder = Recorder::create(&file).unwrap();
    let host = Host::new(scene_with_a_file_outside(folder.path())).with_recorder(Some(recorder));
    let mut game = SimulatedNetwork::new(host, link(20), 1);
    game.add_guest("Moth", None);
    game.run_for(1.0);
    assert_eq!(
        game.client(0).disconnect_reason(),
        Some(&DisconnectReason::SceneNotShared)
    );
    let problem = game.server.host.finish_recording().unwrap_err();
    assert!(problem.cause().contains("floor.obj"));
    let recording = std::fs::read(file).unwrap();
    assert!(!String::from_utf8_lossy(&recording).contains("not-for-guests"));
}
