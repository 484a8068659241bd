-- Counts coins in its object's Label, and ends the level at the flag.
local Score = {}

Score.fields = {
	banner = field.object({ doc = "What is shown at the end." }),
}

function Score:start()
	self.found = 0
	self.total = #game.find_tagged("coin")
	self:show()
end

function Score:show()
	self.object.Label.text = `{self.found} / {self.total}`
end

function Score:message(name: string)
	if name == "coin" then
		self.found += 1
		self:show()
	elseif name == "goal" and not self.banner.active then
		self.banner.active = true
		print(`Finished with {self.found} of {self.total} coins.`)
		timer.after(self, 4, "restart")
	end
end

function Score:restart()
	scenes.reset()
end

return Score
