//! The network, laid out in columns with consumers to the left of their providers.

use std::collections::HashMap;

use itertools::Itertools;

use crate::app::overview::standings::Standing;

pub const NODE_WIDTH: usize = 176;
pub const NODE_HEIGHT: usize = 34;
const COLUMN: usize = NODE_WIDTH + 200;
const ROW: usize = NODE_HEIGHT + 16;
const MARGIN: usize = 4;
const LONGEST_LABEL: usize = 22;

pub struct Graph<'a> {
    pub width: usize,
    pub height: usize,
    pub nodes: Vec<Node<'a>>,
    /// The worst last, so that they are drawn on top.
    pub edges: Vec<Edge<'a>>,
}

pub struct Node<'a> {
    pub name: &'a str,
    pub label: String,
    pub x: usize,
    pub y: usize,
}

pub struct Edge<'a> {
    pub standing: &'a Standing,
    pub path: String,
}

impl<'a> Graph<'a> {
    /// Takes one standing for each integration, the worst first.
    pub fn whole(standings: &[&'a Standing]) -> Self {
        let providers = standings.iter().map(|it| names(it)).into_group_map();
        let all = standings
            .iter()
            .flat_map(|it| <[_; 2]>::from(names(it)))
            .sorted()
            .dedup()
            .collect_vec();
        let mut heights = HashMap::new();
        let tallest =
            all.iter().map(|name| height(name, &providers, &mut heights)).max().unwrap_or(0);
        let column = |name: &str| tallest - heights[name];
        let mut columns = vec![Vec::new(); tallest + 1];
        all.iter().for_each(|name| columns[column(name)].push(*name));
        // Each goes near the middle of its providers, which spares most crossings.
        let mut places = HashMap::new();
        for names in columns.iter_mut().rev() {
            names.sort_by_key(|name| {
                let known =
                    providers.get(name).into_iter().flatten().filter_map(|it| places.get(it));
                known.clone().sum::<usize>() / known.count().max(1)
            });
            places.extend(
                names
                    .iter()
                    .enumerate()
                    .map(|(row, name)| (*name, (2 * row + 1) * 500 / names.len())),
            );
        }
        Self::draw(&columns, standings, |it| (column(&it.pair.consumer), column(&it.pair.provider)))
    }

    /// Takes the standings of one application. One that is on both of its sides is drawn on both.
    pub fn around(focus: &'a str, standings: &[&'a Standing]) -> Self {
        let pairs = standings.iter().map(|it| names(it));
        let consumers = pairs.clone().filter(|it| it.0 != focus).map(|it| it.0).collect_vec();
        let providers = pairs.filter(|it| it.0 == focus).map(|it| it.1).collect_vec();
        let middle = usize::from(!consumers.is_empty());
        let columns = [consumers, vec![focus], providers].into_iter().filter(|it| !it.is_empty());
        Self::draw(&columns.collect_vec(), standings, |it| {
            if it.pair.consumer == focus { (middle, middle + 1) } else { (0, middle) }
        })
    }

    fn draw(
        columns: &[Vec<&'a str>],
        standings: &[&'a Standing],
        ends: impl Fn(&Standing) -> (usize, usize),
    ) -> Self {
        let height = columns.iter().map(Vec::len).max().unwrap_or(0) * ROW;
        let mut nodes = Vec::new();
        let mut corners = HashMap::new();
        for (column, names) in columns.iter().enumerate() {
            for (row, name) in names.iter().enumerate() {
                let middle = (2 * row + 1) * height / (2 * names.len());
                let (x, y) = (MARGIN + column * COLUMN, middle - NODE_HEIGHT / 2);
                corners.insert((column, *name), (x, middle));
                nodes.push(Node { name, label: label(name), x, y });
            }
        }
        let edges = standings.iter().rev().map(|standing| {
            let ((consumer, provider), (left, right)) = (names(standing), ends(standing));
            let ((from, top), (to, bottom)) =
                (corners[&(left, consumer)], corners[&(right, provider)]);
            let (mut x, mut y) = (from + NODE_WIDTH, top);
            let mut path = format!("M{x} {y}");
            for column in left + 1..right {
                let straight = (top * (right - column) + bottom * (column - left)) / (right - left);
                let gap = (
                    MARGIN + column * COLUMN,
                    clear_of(&nodes, MARGIN + column * COLUMN, straight),
                );
                path += &format!("{}h{NODE_WIDTH}", curve((x, y), gap));
                (x, y) = (gap.0 + NODE_WIDTH, gap.1);
            }
            path += &curve((x, y), (to, bottom));
            Edge { standing, path }
        });
        let width = (columns.len() - 1) * COLUMN + NODE_WIDTH + 2 * MARGIN;
        Self { width, height, edges: edges.collect(), nodes }
    }
}

fn curve((left, top): (usize, usize), (right, bottom): (usize, usize)) -> String {
    let bend = (COLUMN - NODE_WIDTH) / 2;
    format!("C{} {top} {} {bottom} {right} {bottom}", left + bend, right.saturating_sub(bend))
}

/// A line that ran behind a node would seem to end there, so it passes above or below.
fn clear_of(nodes: &[Node], x: usize, y: usize) -> usize {
    let reach = |node: &Node| (node.y + NODE_HEIGHT / 2, ROW / 2);
    let mut in_column = nodes.iter().filter(|node| node.x == x).map(reach);
    match in_column.find(|(middle, half)| middle.abs_diff(y) < *half) {
        Some((middle, half)) if y < middle => middle - half,
        Some((middle, half)) => middle + half,
        None => y,
    }
}

fn names(standing: &Standing) -> (&str, &str) {
    (&standing.pair.consumer, &standing.pair.provider)
}

/// The longest chain of providers below an application. A cycle ends where it closes.
fn height<'a>(
    name: &'a str,
    providers: &HashMap<&'a str, Vec<&'a str>>,
    known: &mut HashMap<&'a str, usize>,
) -> usize {
    if let Some(height) = known.get(name) {
        return *height;
    }
    known.insert(name, 0);
    let below =
        providers.get(name).into_iter().flatten().map(|it| height(it, providers, known) + 1);
    let height = below.max().unwrap_or(0);
    known.insert(name, height);
    height
}

/// Letters from East Asian scripts take twice the room.
fn label(name: &str) -> String {
    let mut room = 0;
    let fitting = name.chars().take_while(|c| {
        room += if *c >= '\u{2e80}' { 2 } else { 1 };
        room <= LONGEST_LABEL
    });
    let label: String = fitting.collect();
    if label == name { label } else { label + "…" }
}
