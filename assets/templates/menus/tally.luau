-- Shows how many of the level's pickups have been found. Its object needs a Label.
local Tally = {}

Tally.fields = {
	counted = field.text("pickup", { doc = "The tag of what there is to find." }),
	bar = field.object({ doc = "A widget whose Bar fills up." }),
}

function Tally:start()
	self.total = #game.find_tagged(self.counted)
end

function Tally:update()
	local found = self.total - #game.find_tagged(self.counted)
	self.object.Label.text = `{found} / {self.total}`
	self.bar.Bar.value = found / math.max(self.total, 1)
end

return Tally
