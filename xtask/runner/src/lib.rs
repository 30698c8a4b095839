//! Builds, runs, limits and stops programs.
//!
//! | Module | Job |
//! |---|---|
//! | [`program`] | Runs one program, within limits of time, output and memory |
//! | [`batch`] | Runs several at once, and hands on their lines in order |
//! | [`pool`] | Shares out work among a few threads |
//! | [`cargo`] | Builds programs, and finds them |
//! | [`stall`] | Sees when the machine holds programs up, and tries again |
//! | [`file`](mod@file) | Writes a file whole, or not at all |
//! | [`terminal`] | Writes to standard output, in colour where that is wanted |
//! | [`shutdown`] | Ends a tool without leaving a process or a temporary file behind |

pub mod batch;
pub mod cargo;
pub mod file;
mod group;
mod lines;
mod outcome;
pub mod pool;
pub mod program;
mod running;
pub mod shutdown;
pub mod stall;
mod started;
mod streams;
pub mod terminal;
