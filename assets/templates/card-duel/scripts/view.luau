-- Zooms its camera out in a narrow window, so that no card is cut off.
local View = {}

View.fields = {
	width = field.number(20, { unit = "m", doc = "How much it shows across, at least." }),
}

function View:start()
	self.height = self.object.Camera.height
	self:resize(game.screen_size())
end

function View:resize(size: vector)
	local viewport = self.object.Camera.viewport
	local aspect = size.x * viewport[3] / (size.y * viewport[4])
	self.object.Camera.height = math.max(self.height, self.width / aspect)
end

return View
