//! What needs the checker's private state. The other tests start from a schema's text, in `toolcast-compile`.

use super::checker::{Checker, State};
use crate::json::Limits;
use crate::schema::{Mode, Rules, Steps};

#[test]
fn nested_checks_reuse_the_work_of_the_outer_one() {
    let graph = Rules::new(r#"[{"items":1},{"allOf":[0]}]"#);
    let text = "[".repeat(100) + &["[]"; 5000].join(",") + &"]".repeat(100);
    let mut checker = Checker::new(&text, Limits::DEFAULT);
    for offset in 0..100 {
        assert_eq!(checker.accepts(&graph, &[0], offset, &mut Steps::new()), Ok(true));
        let State { tape, scratch, .. } = &mut **checker.state.as_mut().unwrap();
        assert_eq!(tape.root().offset(), 0);
        let wide = tape.find(99).unwrap();
        scratch.applied = vec![1];
        assert_eq!(scratch.matched((0, Mode::Strict), wide), Some(true));
        assert_eq!(scratch.closed(0, wide), Some(true));
    }
}
