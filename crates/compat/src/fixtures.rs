//! Checks of fixtures against their schemas.
