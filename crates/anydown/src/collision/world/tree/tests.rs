use glam::Vec3;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::edit::{half_area, height_limit};
use super::{Content, NodeId, Tree};
use crate::space::Aabb;

/// Checks the links and the boxes under `id`, and returns the total area of the branches there.
/// The cost of a query is proportional to that area.
fn checked_area(tree: &Tree<usize>, id: NodeId) -> f32 {
    let node = tree.node(id);
    let Content::Branch(children) = node.content else {
        return 0.0;
    };
    let [left, right] = children.map(|child| tree.node(child));
    assert_eq!([left.parent, right.parent], [Some(id); 2]);
    assert_eq!(node.bounds, left.bounds.join(&right.bounds));
    assert_eq!(node.height, left.height.max(right.height) + 1);
    half_area(&node.bounds) + checked_area(tree, children[0]) + checked_area(tree, children[1])
}

#[track_caller]
fn assert_as_good_as_new(tree: &Tree<usize>, boxes: &[Aabb]) {
    let root = tree.root.unwrap();
    assert_eq!(tree.node(root).leaf_count as usize, boxes.len());
    assert!(tree.node(root).height <= height_limit(boxes.len() as u32));
    assert!(tree.nodes.len() < 2 * boxes.len(), "nodes have leaked");

    let mut fresh = Tree::default();
    for (item, &bounds) in boxes.iter().enumerate() {
        fresh.add_unlinked(bounds, item);
    }
    fresh.link_all();
    let ratio = checked_area(tree, root) / checked_area(&fresh, fresh.root.unwrap());
    assert!(ratio < 1.25, "queries cost {ratio} times a fresh tree's");
}

fn cube(center: Vec3, half_size: f32) -> Aabb {
    Aabb::around([center]).grown(half_size)
}

#[test]
fn the_tree_stays_good_through_thousands_of_edits() {
    let mut rng = Pcg64::seed_from_u64(1);
    let point = |rng: &mut Pcg64| Vec3::from_array(rng.random()) * 2.0 - 1.0;
    let random_box = |rng: &mut Pcg64| cube(point(rng) * 100.0, rng.random_range(0.2..3.0));
    let mut boxes: Vec<Aabb> = (0..1000).map(|_| random_box(&mut rng)).collect();
    let mut tree = Tree::default();
    let mut leaves: Vec<_> = (0..1000).map(|i| tree.insert(boxes[i], i)).collect();
    for edit in 1..=30_000 {
        let item = rng.random_range(0..boxes.len());
        if edit % 3 == 0 {
            tree.remove(leaves[item]);
            boxes[item] = random_box(&mut rng);
            leaves[item] = tree.insert(boxes[item], item);
        } else {
            boxes[item] = cube(boxes[item].center() + point(&mut rng) * 3.0, 1.0);
            tree.set_bounds(leaves[item], boxes[item]);
        }
        if edit % 5000 == 0 {
            assert_as_good_as_new(&tree, &boxes);
        }
    }
}

#[test]
fn boxes_that_come_in_a_row_or_in_one_place_do_not_make_a_list() {
    let layouts: [fn(f32) -> Aabb; 3] = [
        |i| cube(Vec3::X * i, 0.5),
        |_| cube(Vec3::ZERO, 1.0),
        |i| cube(Vec3::ZERO, 1.0 + i),
    ];
    for layout in layouts {
        let boxes: Vec<Aabb> = (0..2000).map(|i| layout(i as f32)).collect();
        let mut tree = Tree::default();
        for (item, &bounds) in boxes.iter().enumerate() {
            tree.insert(bounds, item);
        }
        assert_as_good_as_new(&tree, &boxes);
    }
}
