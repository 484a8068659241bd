local names = require("names")

local Renamer = { stem = "Prop", first = 1, is_padded = false, separator = "space" }

function Renamer:start()
	editor.add_command("rename", "Number the selection")
	editor.add_menu_item("rename", "Number the selection")
	editor.add_panel("show", "Renamer")
end

function Renamer:name(stem: string, index: number): string
	return names.numbered(stem, self.first + index - 1, self.is_padded, self.separator)
end

function Renamer:rename(arguments)
	local selection = editor.selection()
	assert(#selection > 0, "select some objects first")
	for index, id in selection do
		editor.run("object.set", { object = id, name = self:name(arguments.stem or self.stem, index) })
	end
	return #selection
end

function Renamer:show()
	self.stem = panel.text("Stem", self.stem)
	self.first = panel.number("First number", self.first, { min = 0, whole = true })
	self.separator = panel.choice("Separator", self.separator, { "space", "dash", "none" })
	self.is_padded = panel.checkbox("Three digits", self.is_padded)

	local selection = editor.selection()
	if #selection == 0 then
		panel.label("Select the objects to rename.")
		return
	end
	if panel.button("Rename them") then
		self:rename({})
	end
	panel.heading("Preview")
	for index = 1, math.min(#selection, 10) do
		local object = editor.run("object.get", { object = selection[index] })
		panel.label(`{object.name} becomes {self:name(self.stem, index)}`)
	end
end

return Renamer
