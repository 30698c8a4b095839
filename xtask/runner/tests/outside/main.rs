//! The runner on other people's packages and programs.

mod building;
#[cfg(unix)]
mod running;
mod stalls;
