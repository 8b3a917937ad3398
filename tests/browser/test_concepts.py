from playwright.sync_api import expect

from studyapp.models import Note
from tests.browser.looking import check_accessible, drawn, face, press, study
from tests.making import import_text, markdown

WRONG = "What is the recall of a classifier?", r"$\frac{TP}{TP + FP}$"
FORESTS = [
    ("Random forest", "Many decision trees, each grown on a bootstrap sample."),
    ("Advantages", "Accurate with little tuning, and the trees can be grown in parallel."),
    ("Why do random forests sample features?", "To make the trees less alike."),
]
LONG = "Steps of a project", "\n".join(f"- do the task numbered {n} with care" for n in range(10))


def deck_page(page, learner, *cards):
    page.goto(f"/decks/{import_text(learner, markdown(*cards)).decks[0].deck.pk}/")


def test_the_map_leads_to_a_concept_its_demo_and_a_run_on_its_cards_from_all_decks(phone, learner):
    import_text(learner, markdown(("What does k-means minimise?", "The squared error")), deck="One")
    import_text(learner, markdown(("Who picks k in k-means?", "You do"), *FORESTS), deck="Two")
    phone.goto("/concepts/")
    check_accessible(phone)
    link = phone.get_by_role("link", name="k-means", exact=True)
    expect(phone.get_by_role("listitem").filter(has=link)).to_contain_text("2 cards")
    link.tap()
    drawn(phone)
    expect(phone.get_by_role("heading", name="Your cards (2)")).to_be_visible()
    check_accessible(phone)
    phone.get_by_role("link", name="Review 2 cards").tap()
    expect(face(phone)).to_contain_text("k-means")


def test_a_fix_is_previewed_accepted_and_taken_back(page, learner):
    deck_page(page, learner, WRONG)
    expect(page.get_by_text("a card with no flag may still be wrong")).to_be_visible()
    page.get_by_text("The corrected answer").click()
    expect(page.locator(".flag math")).to_be_visible()
    page.get_by_role("button", name="Accept the fix").click()
    expect(page.locator(".flag")).to_have_count(0)
    assert "FN" in Note.objects.get().back
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("button", name="Restore the original").click()
    expect(page.locator(".flag")).to_contain_text("gives 0.667, and the right one 0.8")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".flag")).to_have_count(0)
    assert Note.objects.get().back == WRONG[1]


def test_a_missing_answer_is_filled_and_a_long_list_split(page, learner):
    deck_page(page, learner, ("What is ridge regression?", "See slides"), LONG)
    check_accessible(page)
    page.get_by_role("button", name="Use this answer").click()
    page.get_by_role("button", name="Split into one card a point").click()
    expect(page.locator(".flag")).to_have_count(0)
    ridge, steps = Note.objects.order_by("pk")
    assert "penal" in ridge.back
    assert steps.cards.count() == 10


def test_a_link_that_the_learner_chose_survives_another_import(page, learner):
    deck_page(page, learner, *FORESTS)
    for n, choice in enumerate(("Bagging", "No concept")):
        page.get_by_role("button", name="Edit").nth(n).click()
        page.get_by_label("Concept").select_option(label=choice)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("link", name="Random forests")).to_have_count(2 - n)
    import_text(learner, markdown(*FORESTS))
    assert [note.concept for note in Note.objects.order_by("pk")] == ["bagging", "", "random-forest"]


def test_a_vague_front_stands_under_its_topic_and_the_explanation_is_one_key_away(page, learner):
    import_text(learner, markdown(*FORESTS))
    study(page, "/flip/")
    press(page, "ArrowRight")
    expect(face(page)).to_contain_text("Advantages")
    expect(page.get_by_role("article")).to_contain_text("Random forests")
    press(page, "ArrowDown", "x")
    expect(page.get_by_role("link", name="More on Random forests")).to_be_visible()


def test_the_import_preview_shows_flags_and_says_what_is_checked(page):
    page.goto("/import/")
    page.get_by_label("Or paste cards").fill(markdown(WRONG, *FORESTS))
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("The formula for recall")).to_be_visible()
    expect(page.get_by_text("a card with no flag may still be wrong")).to_be_visible()
