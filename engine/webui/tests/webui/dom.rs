use serde_json::json;

use crate::{Run, assert_says};

const BODY: &str = r#"<ul id="list" class="a b" data-max-size="3"><li>one</li><li class="x">two</li></ul>
<input id="name" value="Ann"><input id="tick" type="checkbox"><template id="row"><li><b>new</b></li></template>
<style>.wide { width: 120px } #list { margin: 0; padding: 0 }</style>"#;

#[test]
fn scripts_read_and_change_the_document() {
    let table = [
        ("return [...list.querySelectorAll('li')].map((it) => it.textContent)", r#"["one","two"]"#),
        ("return list.querySelector('.x').previousElementSibling.closest('ul').id", "list"),
        ("return document.getElementsByClassName('b a').length", "1"),
        ("list.classList.toggle('a'); list.classList.add('c'); return list.className", "b c"),
        ("list.dataset.level = 2; return { ...list.dataset }", r#"{"maxSize":"3","level":"2"}"#),
        (
            "list.setAttribute('title', 'T'); list.removeAttribute('class'); return list.getAttributeNames().sort()",
            r#"["data-max-size","id","title"]"#,
        ),
        (
            "list.style.marginLeft = '7px'; return [list.style.marginLeft, list.getBoundingClientRect().x]",
            r#"["7px",15]"#,
        ),
        (
            "list.classList.add('wide'); return [list.offsetWidth, getComputedStyle(list).width]",
            r#"[120,"120px"]"#,
        ),
        (
            "list.append(document.createElement('li'), 'end'); list.firstChild.remove(); return list.childNodes.length",
            "3",
        ),
        ("list.prepend(list.lastChild); return list.textContent", "twoone"),
        ("list.innerHTML = '<li>a &amp; b</li>'; return list.firstChild.textContent", "a & b"),
        ("list.insertAdjacentHTML('afterbegin', '<li>0</li>'); return list.textContent", "0onetwo"),
        (
            "list.replaceChildren(byId('row').content.cloneNode(true)); return list.querySelector('b').textContent",
            "new",
        ),
        (
            "list.innerHTML = '<p title=\\'\"\\'></p><br>'; list.append('<i>&'); list.innerHTML += '!'; return list.innerHTML",
            "<p title=\"&quot;\"></p><br>&lt;i&gt;&amp;!",
        ),
        ("list.hidden = true; return list.offsetHeight", "0"),
        (
            "byId('name').value += 'a'; byId('tick').checked = true; return [byId('name').value, byId('tick').matches(':checked')]",
            r#"["Anna",true]"#,
        ),
        (
            "return [innerWidth, innerHeight, devicePixelRatio, Date.now(), performance.now()]",
            "[640,360,1,0,0]",
        ),
        (
            "return [typeof fetch, typeof XMLHttpRequest, typeof require].join()",
            "undefined,undefined,undefined",
        ),
        (
            "try { list.firstChild.append(list) } catch (error) { return error.message }",
            "a node cannot be put inside itself",
        ),
        (
            "try { list.querySelector('>>') } catch (error) { return error.message }",
            "\">>\" is not a valid selector",
        ),
    ];
    for (code, expected) in table {
        let script = format!(
            "const byId = (id) => document.getElementById(id), list = byId('list'); console.log((() => {{ {code} }})())"
        );
        assert_eq!(Run::new(&format!("{BODY}<script>{script}</script>")).said(), [expected], "{code}");
    }
}

#[test]
fn timers_and_animations_follow_the_games_time() {
    let mut run = Run::new(
        "<div style='width: 0; height: 9px; transition: width 1s linear'></div><script>
        setTimeout(() => console.log('late', Math.round(performance.now())), 100);
        const ticks = setInterval(() => console.log('tick'), 40);
        setTimeout(() => clearInterval(ticks), 90);
        requestAnimationFrame(() => { console.log('frame'); document.querySelector('div').style.width = '120px' });
        Promise.resolve().then(() => console.log('soon'));
        </script>",
    );
    assert_eq!(run.said(), ["soon"]);
    assert_eq!(run.page.idle_seconds(), Some(0.0));
    assert_eq!(run.steps(31), ["frame", "tick", "tick", "late 100"]);
    assert!((run.size("div").x - 60.0).abs() <= 2.0, "{}", run.size("div"));
    run.steps(40);
    assert_eq!((run.size("div").x, run.page.idle_seconds()), (120.0, None));
}

#[test]
fn random_numbers_follow_the_seed() {
    let [first, second] = [(); 2]
        .map(|()| Run::new("<script>console.log(Math.random()); console.log(Math.random())</script>").said());
    assert!(first == second && first[0] != first[1], "{first:?} {second:?}");
}

#[test]
fn state_comes_in_and_output_goes_out() {
    let mut run = Run::new(
        "<p data-state='/hero/gold'></p><script>
        game.addEventListener('change', (event) => console.log(event.pointers));
        game.watch('/hero/name', (name) => name && game.output('/greeting', { to: name }));
        </script>",
    );
    assert_eq!(run.set("/hero", json!({ "gold": 5, "name": "Ann" })), [r#"["/hero"]"#]);
    assert_eq!(run.set("/hero/gold", 6), [r#"["/hero/gold"]"#]);
    assert_says(&run.set("/hero/gold", 6), &[]);
    assert_eq!(run.texts("p"), ["6"]);
    assert_eq!(run.trees.borrow_mut().take_writes(), [("/greeting".to_owned(), json!({ "to": "Ann" }))]);
}

#[test]
fn a_string_from_the_game_stays_text() {
    let markup =
        "</p><img src=x onerror=\"console.log(1)\"><script>console.log(2)</script>'); console.log(3) //";
    let mut run = Run::new(
        "<p data-state='/name'></p><p></p><script>game.watch('/name', (it) => document.querySelector('p + p').append(it ?? ''))</script>",
    );
    assert_says(&run.set("/name", markup), &[]);
    assert_eq!((run.texts("p"), run.texts("img").len()), (vec![markup.to_owned(); 2], 0));
}
