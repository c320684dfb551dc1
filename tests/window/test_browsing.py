"""The tag view, the results, the document pane and the topics."""

from case import WindowTest
from desktop import wait


def documents_listed(window):
    window.settle()
    return int(window.see(".results h2", "document")[0].split()[0])


class Tags(WindowTest):
    def test_a_click_narrows_and_a_modified_click_excludes(self):
        window = self.open_samples()
        tags = {tag["name"]: tag["documents"] for tag in self.catchword("tags")}
        window.click(".tag-view input")
        window.type("heat pum")
        window.see_no(".card .tag", "sourdough")
        window.click(".card .tag-button", "heat pump")
        window.see(".chip", "heat pump")
        window.see(".results h2", f"{tags['heat pump']} documents")
        window.see_no("nav [aria-label=Tags] .item", "sourdough")

        window.click("header button", "Back")
        window.click(".card .tag-button", "heat pump", holding="ctrl")
        window.see(".chip.negated", "heat pump")
        window.see(".results h2", f"{32 - tags['heat pump']} documents")
        window.see("nav [aria-label=Tags] .item")
        window.see_no(".hit .tag", "heat pump")

    def test_tags_are_renamed_merged_and_hidden_with_undo(self):
        window = self.open_samples()
        window.menu(".card .tag-button", "heat pump", "Rename")
        window.answer("heating/pump")
        window.see(".card .tag", "heating/pump")
        window.click(".message button", "Undo")
        window.see_no(".card .tag", "heating/pump")

        window.click(".card .tag-button", "heat pump", holding="shift")
        window.click(".card .tag-button", "sourdough starter", holding="shift")
        window.see("h2", "2 tags selected")
        window.click(".toolbar button", "Merge")
        window.answer("warm things")
        window.see_no(".card .tag", "sourdough starter")
        window.menu(".card .tag-button", "warm things", "Hide")
        window.see_no(".card .tag", "warm things")
        window.press("ctrl+z")
        window.see(".card .tag", "warm things")
        self.assertIn("warm things", [tag["name"] for tag in self.catchword("tags")])
        window.press("ctrl+shift+z")
        window.click(".toolbar button", "Hidden")
        window.click("dialog button", "Bring back")
        window.see(".card .tag", "warm things")

    def test_tags_are_nested_pinned_and_merged_as_suggested(self):
        window = self.open_samples()
        window.menu(".card .tag-button", "heat pump", "Nest")
        window.answer("house")
        window.menu(".card .tag-button", "house/heat pump", "Pin")
        window.see(".card.wide .tag", "house/heat pump")

        for name in ["car", "automobile", "film", "movie"]:
            self.catchword("tag", "add", name, self.documents / "Kitchen/focaccia.txt")
        window.see(".card .tag.own", "movie")
        window.click(".toolbar button", "Suggest merges")
        window.see("dialog li button")
        before = len(self.catchword("tags"))
        window.click("dialog li .button", "Merge")
        window.see(".message button", "Undo")
        self.assertEqual(len(self.catchword("tags")), before - 1)

    def test_several_documents_get_a_tag_of_the_users_own(self):
        window = self.open_samples()
        window.search("path:Kitchen")
        window.click(".hit[aria-posinset='1'] .title")
        window.see(".document h2")
        window.click(".hit[aria-posinset='3'] .title", holding="shift")
        window.see(".results h2", "3 selected")
        window.click(".results button", "Add tag")
        window.answer("to bake")
        window.see(".hit .tag.own", "to bake")
        self.assertEqual(self.own_tags(), {"to bake": 3})

        window.click("h1 button")
        window.click(".card .tag-button", "to bake")
        window.click(".hints button", "suggestion")
        window.click("dialog button", "Add tag")
        window.see(".results h2", "4 documents")


class Results(WindowTest):
    def test_search_as_you_type_with_sorting_saving_and_history(self):
        window = self.open_samples()
        window.search("sourdo")
        self.assertEqual({mark.lower() for mark in window.see(".hit mark")}, {"sourdough"})
        found = documents_listed(window)
        window.select("Sort by", "title")
        titles = lambda: window.texts(".hit .title")[:found]
        wait(lambda: titles() == sorted(titles(), key=str.lower), "the order by title")

        window.press("ctrl+s")
        window.answer("Bread")
        window.click("h1 button")
        window.click("nav .saved", "Bread")
        window.see(".hit", "Keeping a sourdough starter")
        window.press("alt+Left")
        window.see(".card .tag")
        window.press("alt+Right")
        window.see(".hit", "Keeping a sourdough starter")

    def test_a_slow_answer_does_not_replace_a_newer_one(self):
        window = self.open_samples()
        # The page's commands travel by fetch. The answers to one query are held back until released.
        window.run("""
            const [direct, released] = [fetch, new Promise((release) => (window.release = release))];
            window.fetch = async (address, request) => {
              const response = await direct(address, request);
              const { name, arguments: { request: search } } = JSON.parse(request.body).command;
              if (name !== "search" || search.query !== "heat" || window.held) return response;
              const answer = await response.json();
              window.held = true;
              return released.then(() => Object.assign(response, { json: async () => answer }));
            };""")
        window.press("ctrl+f")
        window.type("heat")
        wait(lambda: window.run("return window.held"), "the answer to be held")
        window.type("wave")
        window.see(".results[data-query=heatwave]")
        shown = window.run("release(); return painted().then(() => all('.results')[0].dataset.query)")
        self.assertEqual(shown, "heatwave")

    def test_a_misspelt_word_offers_the_nearest(self):
        window = self.open_samples()
        window.search("mortgaeg ")
        window.click(".correction button", "mortgage")
        window.see(".hit mark", "ortgage")


class Document(WindowTest):
    def test_a_pdf_opens_at_its_hits(self):
        window = self.open_samples()
        window.search("ext:pdf radiators")
        window.click(".hit .title", "Living with a heat pump")
        window.see(".page .box.current")
        self.assertGreater(window.run("return all('.page img')[0].naturalWidth"), 300)
        [before] = window.see(".hits", "of 2")
        window.click("button", "Next hit")
        window.see_no(".hits", before)

        width = lambda: window.run("return all('.page')[0].clientWidth")
        narrow = width()
        window.click("button", "Larger")
        wait(lambda: width() > narrow, "a larger page")
        larger, edge = width(), window.run("return all('.document')[0].offsetLeft")
        window.drag((edge + 1, 400), (edge - 100, 400))
        wait(lambda: width() > larger, "a wider pane")

        window.click(".document button", "Open")
        self.wait_until_opened(self.documents / "House/heat-pump-guide.pdf")
        window.click(".document button", "Show in folder")
        self.wait_until_opened(self.documents / "House")

    def test_a_keyphrase_is_marked_in_the_text_and_related_documents_open(self):
        window = self.open_samples()
        window.search("yoghurt")
        window.click(".hit .title", "Keeping a sourdough starter")
        window.see(".prose mark.current", "yoghurt")
        window.click(".document .keyphrases button", "sourdough starter")
        window.see(".prose mark.current", "sourdough starter")
        window.click(".preview button", "Related")
        window.click(".preview .links button", "Why loaves fail")
        window.see(".document h2", "Why loaves fail")


class Topics(WindowTest):
    def test_the_tree_lists_renames_and_moves(self):
        window = self.open_samples()
        topic, other, *_ = (topic for topic in self.catchword("topics") if topic["parent"] is None)
        window.press("ctrl+2")
        window.click(".tree .item", topic["name"])
        window.see(".results h2", f"{len(topic['paths'])} documents")
        window.click("button", "Change this topic")
        window.click("[role=menuitem]", "Rename")
        window.answer("My shelf")
        window.see(".tree .item", "My shelf")
        window.see(".chip", "My shelf")

        window.click(".hit[aria-posinset='1'] .title")
        window.see(".document h2")
        window.press("Down")
        window.see(".hit[aria-posinset='2'][aria-selected=true]")
        window.menu(".hit .title", "", "Move to a topic")
        window.click("[role=menuitem]", other["name"])
        window.see(".results h2", f"{len(topic['paths']) - 1} documents")
        window.menu(".tree .item", "My shelf", "Turn into a tag")
        window.answer("shelved")
        wait(lambda: self.own_tags() == {"shelved": len(topic["paths"]) - 1}, "the topic's tag")

    def test_the_map_names_selects_zooms_and_pans(self):
        window = self.open_samples()
        window.press("ctrl+2")
        window.see(".map-label")
        window.settle()
        # The edge of the topmost dot that no label covers.
        x, y = wait(lambda: window.run("""
            const [canvas] = all("canvas"), { left, top } = canvas.getBoundingClientRect();
            const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
            for (let at = 0; at < data.length / 4; at++) {
              const pixel = [left + at % width, top + Math.floor(at / width)];
              if (data[4 * at + 3] > 200 && document.elementFromPoint(...pixel) === canvas) return pixel;
            }"""), "a dot")
        window.see(".map-title")
        [title] = window.hover(x, y, "[role=tooltip] p:first-child")

        window.click("button", "Select an area")
        window.see("[aria-pressed=true]", "Select an area")
        window.drag((x - 15, y - 15), (x + 15, y + 15))
        window.see(".chip", "map")
        window.see(".hit .title", title)
        self.assertLess(documents_listed(window), 15)

        window.click("button", "Clear the search")
        window.see_no(".results")
        window.hover(x, y, "[role=tooltip]", title)
        self.desktop.xdotool("click", 4)
        window.see_no(".map[data-zoom='1']")
        window.click("button", "Show all")
        window.see(".map[data-zoom='1']")
        window.settle()
        window.drag((x, y), (x + 40, y))
        window.hover(x + 40, y, "[role=tooltip]", title)
