pub mod api;
pub mod applications;
pub mod audit;
pub mod contracts;
pub mod deliveries;
pub mod environments;
pub mod failure;
pub mod gate;
pub mod matrix;
pub mod network;
pub mod overview;
pub mod registry;
pub mod schemas;
pub mod sign_in;
pub mod usage;
pub mod verification;

/// How many rows a table shows at once.
const ROWS: usize = 25;
