-- Tells the figure's state machine how the player moves, and puts a fallen player back.
local Hero = {}

Hero.fields = {
	figure = field.object({ doc = "The object that has the Animator." }),
}

local LOWEST = -15

function Hero:start()
	self.home = self.object.position
end

function Hero:update()
	local velocity = physics.velocity(self.object)
	self.figure:set_parameter("speed", vector.magnitude(vector.create(velocity.x, 0, velocity.z)))
	self.figure:set_parameter("grounded", physics.is_grounded(self.object))
	if self.object.position.y < LOWEST then
		self.object.position = self.home
	end
end

function Hero:finish()
	print(`Finished with {#game.find_tagged("coin")} coins left.`)
end

return Hero
