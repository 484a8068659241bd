use crate::{Run, assert_says};

#[test]
fn an_error_names_its_file_and_line_once_and_the_page_goes_on() {
    let script = b"// Line one.\r\nsetInterval(() => missing(), 1);\r\n";
    let mut run = Run::with(
        "<p data-state=/n></p>\n<script>\n\nlet = = 1;</script>\n<script src=a.js></script>\n<script>Promise.reject(new Error('lost'))</script>",
        &[("ui/a.js", script)],
    );
    assert_says(&run.said(), &["ui/page.html:4: SyntaxError", "ui/page.html:6: Error: lost"]);
    assert_says(&run.steps(10), &["ui/a.js:2: ReferenceError: missing is not defined"]);
    run.set("/n", 3);
    assert_eq!(run.texts("p"), ["3"]);
}

#[test]
fn a_script_that_never_ends_is_stopped_with_its_line() {
    let table = [
        ("while (true) {}", "endless loop"),
        ("while (!game.get('/never')) document.title = 1", "endless loop"),
        ("for (;;) try { while (true) {} } catch (_) {}", "endless loop"),
        ("for (;;) document.body.className = Math.random()", "endless loop"),
        ("const again = () => queueMicrotask(again); again()", "endless loop"),
        ("const all = []; for (;;) all.push(new Array(1e6).fill(1))", "128 MiB"),
    ];
    for (code, expected) in table {
        let mut run = Run::new(&format!("<p>Here</p>\n<script>setTimeout(() => {{\n{code}\n}})</script>"));
        let said = run.steps(5);
        assert_says(&said, &[expected]);
        // QuickJS keeps no line for a loop that is empty, and gives the one before.
        let line = if code.contains("{}") { "ui/page.html:2:" } else { "ui/page.html:3:" };
        assert!(said[0].starts_with(line) || !code.starts_with("while"), "{said:?}");
        assert_eq!(run.texts("p"), ["Here"], "{code}");
    }
}

#[test]
fn what_is_too_deep_is_an_error_and_no_crash() {
    let table = [
        ("<div>".repeat(5000), "nested more than 64"),
        (format!("<style>p {{ width: {} }}</style>", "calc(".repeat(5000)), "nested more than 32"),
        ("<script>const f = () => f() + 1; f()</script>".into(), "RangeError"),
        ("<body><script>for (let it = document.body;;) it = it.appendChild(document.createElement('b'))</script>".into(), "nested more than 64"),
        ("<script type=module>1</script>".into(), "modules are not supported"),
    ];
    for (html, expected) in table {
        let mut run = Run::new(&html);
        run.picture();
        assert_says(&run.steps(1), &[expected]);
    }
}

#[test]
fn a_list_that_is_rebuilt_for_ever_does_not_fill_up() {
    let mut run = Run::new(
        "<ul></ul><script>const list = document.querySelector('ul'), kept = document.createElement('li');
        kept.textContent = 'kept';
        setInterval(() => { for (let i = 0; i < 10; i++) list.innerHTML = '<li>x</li>'.repeat(50) });
        game.watch('/done', (done) => done && console.log(kept.textContent));</script>",
    );
    // Together they are more than a page may hold.
    assert_says(&run.steps(60), &[]);
    assert_eq!(run.set("/done", true), ["kept"]);
}
