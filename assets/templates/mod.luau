local Mod = { count = 3 }

-- Runs when the mod is loaded. Each command and panel names one of the mod's methods.
function Mod:start()
	editor.add_command("add_cubes", "Add cubes")
	editor.add_menu_item("add_cubes", "Add three cubes", { count = 3 })
	editor.add_panel("show", "My mod")
end

-- All that a command changes is one undo step.
function Mod:add_cubes(arguments)
	for index = 1, arguments.count or 1 do
		editor.run("object.create", {
			name = "Cube",
			components = { Model = {}, Transform = { position = vector.create(index * 2, 0, 0) } },
		})
	end
end

-- Runs whenever the panel may have changed. Each widget gives its value after what the user did.
function Mod:show()
	self.count = panel.number("Count", self.count, { min = 1, max = 100, whole = true })
	if panel.button("Add cubes") then
		self:add_cubes({ count = self.count })
	end
end

return Mod
